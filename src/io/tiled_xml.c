/* Tiled's XML syntax, .tmx. */
#include "io/tiled.h"

#include <expat.h>
#include <string.h>

enum {
    MAX_DEPTH = 2 * QD_TILED_MAX_GROUP_DEPTH
};

/* Tilesets and objects have <data> and <tile> elements too, so a name counts only in its place. */
typedef enum element {
    IN_NOTHING,
    IN_MAP,
    IN_GROUP,
    IN_LAYER,
    IN_CHUNKED_DATA,
    IN_TILES,
    IN_OTHER
} element;

typedef struct reader {
    qd_tiled *tiled;
    XML_Parser parser;
    qd_status status;
    element open[MAX_DEPTH + 1];
    uint32_t depth;
} reader;

static uint32_t current_line(const reader *in) {
    return (uint32_t)XML_GetCurrentLineNumber(in->parser);
}

static void stop_unless_ok(reader *in, qd_status status) {
    if (status != QD_OK) {
        qd_error_prefix(in->tiled->error, "%s:%u: ", in->tiled->source->name, current_line(in));
        in->status = status;
        XML_StopParser(in->parser, XML_FALSE);
    }
}

static const char *attribute(const char **attributes, const char *name) {
    for (; attributes[0] != NULL; attributes += 2) {
        if (strcmp(attributes[0], name) == 0) {
            return attributes[1];
        }
    }
    return NULL;
}

/* Leaves `value` alone if the attribute is absent. */
static qd_status read_number(const reader *in, const char **attributes, const char *name,
                             int64_t *value) {
    const char *text = attribute(attributes, name);
    if (text != NULL &&
        !qd_chars_whole_number(qd_chars_trimmed((qd_chars){text, text + strlen(text)}), value)) {
        return QD_FAIL(in->tiled->error, QD_ERROR_INPUT,
                       "%s is \"%.40s\"; it must be a whole number", name, text);
    }
    return QD_OK;
}

static qd_status start_map(const reader *in, const char *name, const char **attributes) {
    qd_tiled *tiled = in->tiled;
    if (strcmp(name, "map") != 0) {
        return QD_FAIL(tiled->error, QD_ERROR_INPUT,
                       "this file holds a <%.40s>; a Tiled map holds a <map>", name);
    }
    int64_t infinite = 0;
    int64_t tile_width = 0;
    int64_t tile_height = 0;
    QD_TRY(qd_tiled_check_orientation(tiled, attribute(attributes, "orientation")));
    QD_TRY(read_number(in, attributes, "width", &tiled->width));
    QD_TRY(read_number(in, attributes, "height", &tiled->height));
    QD_TRY(read_number(in, attributes, "tilewidth", &tile_width));
    QD_TRY(read_number(in, attributes, "tileheight", &tile_height));
    QD_TRY(read_number(in, attributes, "infinite", &infinite));
    tiled->tile_size = (qd_vec2){(double)tile_width, (double)tile_height};
    tiled->is_infinite = infinite != 0;
    tiled->size_line = current_line(in);
    return QD_OK;
}

/* The whole of a finite map, unless the attributes say otherwise. */
static qd_status start_chunk(const reader *in, const char **attributes) {
    qd_tiled_chunk chunk = {.width = in->tiled->width, .height = in->tiled->height};
    QD_TRY(read_number(in, attributes, "x", &chunk.x));
    QD_TRY(read_number(in, attributes, "y", &chunk.y));
    QD_TRY(read_number(in, attributes, "width", &chunk.width));
    QD_TRY(read_number(in, attributes, "height", &chunk.height));
    return qd_tiled_add_chunk(in->tiled, chunk);
}

static qd_status start(const reader *in, const char *name, const char **attributes, element *kind) {
    qd_tiled *tiled = in->tiled;
    const element parent = in->open[in->depth];
    const bool holds_layers = parent == IN_MAP || parent == IN_GROUP;
    if (in->depth == MAX_DEPTH) {
        return QD_FAIL(tiled->error, QD_ERROR_LIMIT, "elements are nested past the limit of %d",
                       MAX_DEPTH);
    }
    if (parent == IN_NOTHING) {
        *kind = IN_MAP;
        return start_map(in, name, attributes);
    }
    if (holds_layers && strcmp(name, "group") == 0) {
        *kind = IN_GROUP;
        return qd_tiled_open_group(tiled, attribute(attributes, "name"));
    }
    if (holds_layers && strcmp(name, "layer") == 0) {
        *kind = IN_LAYER;
        return qd_tiled_add_layer(tiled, attribute(attributes, "name"), current_line(in));
    }
    if (parent == IN_LAYER && strcmp(name, "data") == 0) {
        *kind = tiled->is_infinite ? IN_CHUNKED_DATA : IN_TILES;
        qd_tiled_set_encoding(tiled, attribute(attributes, "encoding"),
                              attribute(attributes, "compression"));
        return tiled->is_infinite ? QD_OK : start_chunk(in, attributes);
    }
    if (parent == IN_CHUNKED_DATA && strcmp(name, "chunk") == 0) {
        *kind = IN_TILES;
        return start_chunk(in, attributes);
    }
    if (parent == IN_TILES && strcmp(name, "tile") == 0) {
        const char *id = attribute(attributes, "gid");
        QD_TRY(id != NULL ? qd_tiled_add_text(tiled, id, strlen(id))
                          : qd_tiled_add_text(tiled, "0", 1));
        return qd_tiled_add_text(tiled, ",", 1);
    }
    return QD_OK;
}

static void XMLCALL on_start(void *user, const char *name, const char **attributes) {
    reader *in = user;
    element kind = IN_OTHER;
    stop_unless_ok(in, start(in, name, attributes, &kind));
    if (in->status == QD_OK) {
        in->open[++in->depth] = kind;
    }
}

static void XMLCALL on_end(void *user, const char *name) {
    (void)name;
    reader *in = user;
    if (in->status == QD_OK && in->open[in->depth--] == IN_GROUP) {
        qd_tiled_close_group(in->tiled);
    }
}

static void XMLCALL on_text(void *user, const char *text, int size) {
    reader *in = user;
    if (in->status != QD_OK) {
        return;
    }
    if (in->open[in->depth] == IN_TILES) {
        stop_unless_ok(in, qd_tiled_add_text(in->tiled, text, (size_t)size));
    } else if (in->open[in->depth] == IN_CHUNKED_DATA &&
               qd_chars_length(qd_chars_trimmed((qd_chars){text, text + size})) > 0) {
        stop_unless_ok(in, QD_FAIL(in->tiled->error, QD_ERROR_INPUT,
                                   "an infinite map's tiles must be inside a <chunk>"));
    }
}

/* Entities could make a small file huge, and Tiled writes none. */
static void XMLCALL on_doctype(void *user, const char *name, const char *system_id,
                               const char *public_id, int has_declarations) {
    (void)name, (void)system_id, (void)public_id;
    reader *in = user;
    if (has_declarations) {
        stop_unless_ok(in, QD_FAIL(in->tiled->error, QD_ERROR_UNSUPPORTED,
                                   "declarations inside a DOCTYPE are not supported"));
    }
}

qd_status qd_tiled_read_xml(qd_tiled *tiled) {
    /* The source is UTF-8 by now, whatever its first line says. */
    reader in = {.tiled = tiled, .parser = XML_ParserCreate("UTF-8")};
    if (in.parser == NULL) {
        return QD_FAIL_MEMORY(tiled->error);
    }
    XML_SetUserData(in.parser, &in);
    XML_SetElementHandler(in.parser, on_start, on_end);
    XML_SetCharacterDataHandler(in.parser, on_text);
    XML_SetStartDoctypeDeclHandler(in.parser, on_doctype);
    const qd_source *source = tiled->source;
    if (XML_Parse(in.parser, source->text, (int)source->size, XML_TRUE) != XML_STATUS_OK &&
        in.status == QD_OK) {
        const enum XML_Error cause = XML_GetErrorCode(in.parser);
        const bool ends_early = cause == XML_ERROR_NO_ELEMENTS || cause == XML_ERROR_UNCLOSED_TOKEN;
        in.status = QD_FAIL_AT(tiled->error, source->name, current_line(&in), "%s%s",
                               ends_early ? "the file ends before </map>; it may be truncated"
                                          : "this is not valid XML: ",
                               ends_early ? "" : XML_ErrorString(cause));
    }
    XML_ParserFree(in.parser);
    return in.status;
}
