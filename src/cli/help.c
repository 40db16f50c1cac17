#include "cli/help.h"

#include "base/text.h"
#include "cli/options.h"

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

void qd_help_program(const qd_command *const *commands) {
    puts("Usage: quadrille [COMMAND] [INPUT] [OPTIONS]\n\n"
         "Fast, exact 2D collision detection and path finding, and a window that shows how\n"
         "they work.\n\nCommands:");
    for (const qd_command *const *command = commands; *command != NULL; command++) {
        char usage[LABEL_SIZE];
        write_usage(*command, usage);
        qd_help_row(usage, (*command)->summary);
    }
    printf("\nWith no command, %s runs. INPUT is the name of a built-in scene, a scene file\n"
           "(.json), a box list (.csv, .tsv, or - for standard input) or a tile map (.map,\n"
           ".tmx, .tmj).\n\n"
           "`quadrille COMMAND --help` lists a command's options, and `quadrille --version`\n"
           "prints the version.\n\n"
           "Exit status: 0 done, 1 a check failed or no path exists, 2 bad usage or input.\n",
           commands[0]->name);
}

static void print_option(const qd_option *option) {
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
    qd_help_row(label, buffer);
}

void qd_help_command(const qd_command *command) {
    char usage[LABEL_SIZE];
    write_usage(command, usage);
    printf("Usage: quadrille %s [OPTIONS]\n\n%s\nOptions:\n", usage, command->description);
    const qd_option_list list = qd_options_of(command);
    for (int i = 0; i < list.count; i++) {
        print_option(list.options[i]);
    }
    qd_help_row("-h, --help", "print this");
}
