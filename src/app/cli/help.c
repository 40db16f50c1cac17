#include "app/cli/help.h"

#include "app/cli/options.h"
#include "base/text.h"

#include <stdio.h>
#include <string.h>

enum {
    TEXT_COLUMN = 22,
    LINE_WIDTH = 80,
    LABEL_SIZE = 64
};

void qd_help_row(const char *label, const char *text) {
    int column = printf("  %s ", label);
    while (*text != '\0') {
        const int length = (int)strcspn(text, " ");
        if (column >= TEXT_COLUMN && column + 1 + length > LINE_WIDTH) {
            putchar('\n');
            column = 0;
        }
        column += printf("%*s%.*s", qd_max_i32(1, TEXT_COLUMN - column), "", length, text);
        text += length;
        text += strspn(text, " ");
    }
    putchar('\n');
}

static void write_usage(const qd_command *command, char usage[LABEL_SIZE]) {
    qd_text text = qd_text_over(usage, LABEL_SIZE);
    qd_text_add(&text, "%s", command->name);
    if (command->operand != NULL) {
        qd_text_add(&text, command->default_operand != NULL ? " [%s]" : " %s", command->operand);
    }
}

static const char purpose[] =
    "Fast, exact 2D collision detection and path finding, and a window that shows how\n"
    "they work.\n";
static const char inputs[] =
    "INPUT is the name of a built-in scene, a scene file (.json), a box list (.csv,\n"
    ".tsv, or - for standard input) or a tile map (.map, .tmx, .tmj, .ldtk).\n";
static const char statuses[] =
    "0 done, 1 a check failed or no path exists, 2 bad usage or input.\n";

void qd_help_program(const qd_command *const *commands) {
    const char *usual = commands[0]->name;
    printf("Usage: quadrille [COMMAND] [INPUT] [OPTIONS]\n\n%s\nCommands:\n", purpose);
    for (const qd_command *const *command = commands; *command != NULL; command++) {
        char usage[LABEL_SIZE];
        write_usage(*command, usage);
        qd_help_row(usage, (*command)->summary);
    }
    printf("\nWith no command, %s runs.\n%s\n"
           "`quadrille COMMAND --help` lists a command's options. --version prints the\n"
           "version, and --man the source of the man page.\n\nExit status: %s",
           usual, inputs, statuses);
}

static void print_options(const qd_command *command,
                          void (*print_row)(const char *label, const char *text)) {
    const qd_option_list list = qd_options_of(command);
    for (int index = 0; index < list.count; index++) {
        const qd_option *option = list.options[index];
        char label[LABEL_SIZE];
        char buffer[QD_MESSAGE_SIZE];
        snprintf(label, sizeof label, "--%s %s", option->name,
                 option->value != NULL ? option->value : "");
        qd_text text = qd_text_over(buffer, sizeof buffer);
        qd_text_add(&text, "%s", option->help);
        for (int i = 0; option->choices != NULL && option->choices[i] != NULL; i++) {
            const char *joint = i == 0 ? ": " : option->choices[i + 1] != NULL ? ", " : " or ";
            qd_text_add(&text, "%s%s", joint, option->choices[i]);
        }
        print_row(label, buffer);
    }
}

void qd_help_command(const qd_command *command) {
    char usage[LABEL_SIZE];
    write_usage(command, usage);
    printf("Usage: quadrille %s [OPTIONS]\n\n%s\nOptions:\n", usage, command->description);
    print_options(command, qd_help_row);
    qd_help_row("-h, --help", "print this");
}

/* Keeps the text from being taken for requests, and its hyphens typeable. */
static void print_roff(const char *text) {
    for (const char *letter = text; *letter != '\0'; letter++) {
        if ((letter == text || letter[-1] == '\n') && (*letter == '.' || *letter == '\'')) {
            fputs("\\&", stdout);
        }
        if (*letter == '-' || *letter == '\\') {
            putchar('\\');
        }
        putchar(*letter);
    }
}

static void print_roff_row(const char *label, const char *text) {
    fputs(".TP\n.B ", stdout);
    print_roff(label);
    putchar('\n');
    print_roff(text);
    putchar('\n');
}

void qd_help_man_page(const qd_command *const *commands) {
    printf(".TH QUADRILLE 1 \"\" \"Quadrille %s\"\n.nh\n.ad l\n.SH NAME\n"
           "quadrille \\- 2D collision detection and path finding\n"
           ".SH SYNOPSIS\n.B quadrille\n[COMMAND] [INPUT] [OPTIONS]\n"
           ".SH DESCRIPTION\n%sWith no command, %s runs.\n.PP\n",
           qd_version(), purpose, commands[0]->name);
    print_roff(inputs);
    puts(".SH COMMANDS");
    for (; *commands != NULL; commands++) {
        char usage[LABEL_SIZE];
        write_usage(*commands, usage);
        printf(".SS quadrille %s\n", usage);
        print_roff((*commands)->description);
        print_options(*commands, print_roff_row);
    }
    printf(".SH EXIT STATUS\n%s.SH SEE ALSO\nThe file formats and the library are described in "
           "share/doc/quadrille, under the folder that Quadrille is installed in.\n",
           statuses);
}
