#include "app/cli/options.h"

#include "app/cli/terminal.h"
#include "base/number.h"
#include "io/text/names.h"

#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    OPERAND_CODE = 1,  /* what getopt_long gives for a word that is no option */
    FIRST_CODE = 0x100 /* above every letter */
};

static bool parse_count(const char *text, int64_t *count) {
    char digits[32];
    size_t length = 0;
    for (; *text != '\0' && length + 1 < sizeof digits; text++) {
        const bool is_separator =
            *text == '_' || (*text == ',' && length > 0 && strspn(text + 1, "0123456789") == 3);
        if (!is_separator) {
            digits[length++] = *text;
        }
    }
    digits[length] = '\0';
    char *end;
    errno = 0;
    *count = strtoll(digits, &end, 10);
    if (length == 0 || *text != '\0' || *end == '\0') {
        return length > 0 && *text == '\0' && errno == 0;
    }
    /* 10.000 is ten thousand to some and ten to others, so a point needs an exponent. */
    double number;
    if (strpbrk(digits, "eE") == NULL || !qd_number_parse(digits, length, &number) ||
        !(fabs(number) < 0x1p53) || number != floor(number)) {
        return false;
    }
    *count = (int64_t)number;
    return true;
}

static bool parse_positive(const char *text, double *number) {
    const size_t length = strcspn(text, "/");
    double divisor = 1;
    if (!qd_number_parse(text, length, number) ||
        (text[length] == '/' &&
         !qd_number_parse(text + length + 1, strlen(text + length + 1), &divisor))) {
        return false;
    }
    *number /= divisor;
    return isfinite(*number) && *number > 0;
}

static bool parse_xy(const char *text, qd_option_xy *xy) {
    char *comma;
    char *end;
    const long long x = strtoll(text, &comma, 10);
    if (comma == text || *comma != ',') {
        return false;
    }
    const long long y = strtoll(comma + 1, &end, 10);
    *xy = (qd_option_xy){(int32_t)x, (int32_t)y, true};
    return end != comma + 1 && *end == '\0' && xy->x == x && xy->y == y;
}

static qd_status refuse_value(const qd_option *option, const char *wanted, const char *text,
                              qd_error *error) {
    return QD_FAIL(error, QD_ERROR_ARGUMENT, "--%s takes %s, not \"%s\"", option->name, wanted,
                   text);
}

static qd_status refuse_repeat(const qd_option *option, qd_error *error) {
    return QD_FAIL(error, QD_ERROR_LIMIT, "--%s may be given %lld times at most", option->name,
                   (long long)option->most);
}

static qd_status store_xy(const qd_option *option, const char *text, qd_option_xy *list,
                          qd_error *error) {
    int64_t at = 0;
    while (option->most > 0 && list[at].is_given) {
        if (++at == option->most) {
            return refuse_repeat(option, error);
        }
    }
    return parse_xy(text, &list[at]) ? QD_OK
                                     : refuse_value(option, "two whole numbers, X,Y", text, error);
}

static qd_status append(const qd_option *option, const char *text, const char **texts,
                        qd_error *error) {
    for (int64_t i = 0; i < option->most; i++) {
        if (texts[i] == NULL) {
            texts[i] = text;
            return QD_OK;
        }
    }
    return refuse_repeat(option, error);
}

static qd_status store(const qd_option *option, const char *text, void *field, qd_error *error) {
    char phrase[128];
    int choice = 0;
    if (option->choices != NULL) {
        snprintf(phrase, sizeof phrase, "--%s value", option->name);
        QD_TRY(qd_names_choose(option->choices, text, phrase, &choice, error));
    }
    switch (option->kind) {
    case QD_OPTION_FLAG:
        *(bool *)field = true;
        break;
    case QD_OPTION_TEXT:
        if (option->is_list && *(const char **)field != NULL) {
            qd_cli_warn("only the last --%s counts, so \"%.60s\" is left out", option->name,
                        *(const char **)field);
        }
        *(const char **)field = text;
        break;
    case QD_OPTION_TEXTS:
        return append(option, text, field, error);
    case QD_OPTION_CHOICE:
        memcpy(field, &choice, sizeof choice);
        break;
    case QD_OPTION_COUNT: {
        int64_t *count = field;
        snprintf(phrase, sizeof phrase, "a whole number from %lld to %s", (long long)option->least,
                 qd_number_grouped((uint64_t)option->most).text);
        return parse_count(text, count) && *count >= option->least && *count <= option->most
                   ? QD_OK
                   : refuse_value(option, phrase, text, error);
    }
    case QD_OPTION_POSITIVE:
        return parse_positive(text, field) ? QD_OK
                                           : refuse_value(option, "a number above 0", text, error);
    case QD_OPTION_XY:
        return store_xy(option, text, field, error);
    }
    return QD_OK;
}

static qd_status refuse_option(const qd_option_list *list, const char *word, qd_error *error) {
    if (optopt >= FIRST_CODE) {
        const qd_option *option = list->options[optopt - FIRST_CODE];
        return option->value == NULL
                   ? QD_FAIL(error, QD_ERROR_ARGUMENT, "--%s takes no value", option->name)
                   : QD_FAIL(error, QD_ERROR_ARGUMENT, "--%s needs a value: --%s %s", option->name,
                             option->name, option->value);
    }
    const char *names[QD_MAX_OPTIONS + 2] = {"help"};
    for (int i = 0; i < list->count; i++) {
        names[i + 1] = list->options[i]->name;
    }
    char typed[64];
    snprintf(typed, sizeof typed, "%.*s", (int)strcspn(word, "="), word);
    return QD_FAIL(error, QD_ERROR_ARGUMENT, "unknown option %s; the nearest is --%s", typed,
                   qd_names_nearest(names, typed + strspn(typed, "-")));
}

static qd_status take_operand(const qd_command *command, const char *word, qd_cli *cli,
                              qd_error *error) {
    if (command->operand == NULL) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "%s takes no input, but got \"%s\"", command->name,
                       word);
    }
    if (cli->operand != NULL) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "%s takes one %s, but got \"%s\" and \"%s\"",
                       command->name, command->operand, cli->operand, word);
    }
    cli->operand = word;
    return QD_OK;
}

qd_status qd_options_read(const qd_command *command, int argc, char **argv, qd_cli *cli,
                          void *settings, bool *wants_help, qd_error *error) {
    const qd_option_list list = qd_options_of(command);
    struct option table[QD_MAX_OPTIONS + 2] = {{"help", no_argument, NULL, 'h'}};
    for (int i = 0; i < list.count; i++) {
        const int argument = list.options[i]->value != NULL ? required_argument : no_argument;
        table[i + 1] = (struct option){list.options[i]->name, argument, NULL, FIRST_CODE + i};
    }
    optind = 0; /* starts getopt afresh */
    for (int word = 1, code; (code = getopt_long(argc, argv, "-:h", table, NULL)) != -1;
         word = optind) {
        if (code == 'h') {
            *wants_help = true;
            return QD_OK;
        }
        if (code == OPERAND_CODE) {
            QD_TRY(take_operand(command, optarg, cli, error));
        } else if (code < FIRST_CODE) {
            return refuse_option(&list, argv[word], error);
        } else {
            const qd_option *option = list.options[code - FIRST_CODE];
            char *base = code - FIRST_CODE < list.own_count ? settings : (void *)cli;
            QD_TRY(store(option, optarg, base + option->offset, error));
        }
    }
    for (int i = optind; i < argc; i++) {
        QD_TRY(take_operand(command, argv[i], cli, error));
    }
    if (cli->operand == NULL) {
        cli->operand = command->default_operand;
    }
    if (cli->operand == NULL && command->operand != NULL) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "the %s is missing: quadrille %s %s",
                       command->operand, command->name, command->operand);
    }
    return QD_OK;
}
