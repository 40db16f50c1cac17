#include "app/viewer/draw/svg.h"

#include "app/viewer/draw/utf8.h"

static const double ADVANCE_EMS = 0.6; /* of every font that the figure asks for */

/* What XML forbids, and what would turn the writing round, is a question mark, as in the window. */
static void put_escaped(FILE *stream, const char *text) {
    while (*text != '\0') {
        const uint32_t code = qd_utf8_next(&text);
        const bool is_control = code < ' ' || (code >= 0x7F && code < 0xA0) ||
                                (code >= 0x202A && code <= 0x202E) ||
                                (code >= 0x2066 && code <= 0x2069);
        if (is_control || (code >= 0xD800 && code <= 0xDFFF) || code == 0xFFFE || code == 0xFFFF ||
            code > 0x10FFFF) {
            fputc(code == '\n' ? ' ' : '?', stream);
        } else if (code > 0x7F || code == '<' || code == '>' || code == '&') {
            fprintf(stream, "&#%u;", code);
        } else {
            fputc((int)code, stream);
        }
    }
}

qd_svg qd_svg_begin(FILE *stream, qd_rect page, const char *title, const char *description) {
    fprintf(stream,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d "
            "%d\" role=\"img\" font-family=\"'Noto Mono','DejaVu Sans Mono',Menlo,'Courier "
            "New',monospace\" stroke-linecap=\"round\" xml:space=\"preserve\">\n<title>",
            page.w, page.h, page.w, page.h);
    put_escaped(stream, title);
    fputs("</title>\n<desc>", stream);
    put_escaped(stream, description);
    fputs("</desc>\n", stream);
    return (qd_svg){stream, .page = page};
}

static void end_clip(qd_svg *svg) {
    fputs(svg->is_clipping ? "</g>\n" : "", svg->stream);
    svg->is_clipping = false;
}

void qd_svg_end(qd_svg *svg) {
    end_clip(svg);
    fputs("</svg>\n", svg->stream);
}

static bool holds(qd_rect rect, qd_box box) {
    return box.min.x >= rect.x && box.min.y >= rect.y && box.max.x <= rect.x + rect.w &&
           box.max.y <= rect.y + rect.h;
}

/* Opens the clip that a shape with these bounds needs, if any. False if it would not be seen. */
static bool begin_shape(const qd_raster *raster, qd_box bounds, qd_colour colour) {
    qd_svg *svg = raster->svg;
    const qd_rect clip = raster->clip;
    if (colour >> 24 == 0 || clip.w <= 0 || clip.h <= 0 ||
        !qd_box_overlaps(bounds, qd_rect_box(clip))) {
        return false;
    }
    if (holds(clip, bounds) || holds(clip, qd_rect_box(svg->page))) {
        if (!holds(svg->clip, bounds)) {
            end_clip(svg);
        }
    } else if (!svg->is_clipping || !holds(clip, qd_rect_box(svg->clip)) ||
               !holds(svg->clip, qd_rect_box(clip))) {
        end_clip(svg);
        svg->is_clipping = true;
        svg->clip = clip;
        svg->clip_count++;
        fprintf(svg->stream,
                "<defs><clipPath id=\"c%u\"><rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"/>"
                "</clipPath></defs><g clip-path=\"url(#c%u)\">\n",
                svg->clip_count, clip.x, clip.y, clip.w, clip.h, svg->clip_count);
    }
    return true;
}

/* To a hundredth of a pixel. */
static double rounded(double value) {
    return round(value * 100) / 100;
}

static void put_paint(FILE *stream, double width, qd_colour colour) {
    if (width > 0) {
        fprintf(stream, " fill=\"none\" stroke-width=\"%.3g\"", width);
    }
    const char *paint = width > 0 ? "stroke" : "fill";
    fprintf(stream, " %s=\"#%06x\"", paint, colour & 0xFFFFFFU);
    if (colour >> 24 < UINT8_MAX) {
        fprintf(stream, " %s-opacity=\"%.3g\"", paint, (colour >> 24) / (double)UINT8_MAX);
    }
}

static void end_shape(FILE *stream, double width, qd_colour colour) {
    put_paint(stream, width, colour);
    fputs("/>\n", stream);
}

void qd_svg_box(const qd_raster *raster, qd_box box, double radius, double width,
                qd_colour colour) {
    FILE *stream = raster->svg->stream;
    const bool is_plain = radius == 0 && width == 0;
    if (is_plain) {
        const qd_box clip = qd_rect_box(raster->clip);
        box = (qd_box){qd_box_clamp(clip, box.min), qd_box_clamp(clip, box.max)};
    }
    const qd_box path = qd_box_grown(box, -width / 2);
    const qd_vec2 size = qd_box_size(path);
    if (size.x <= 0 || size.y <= 0 || !begin_shape(raster, box, colour)) {
        return;
    }
    fprintf(stream, "<rect x=\"%.9g\" y=\"%.9g\" width=\"%.9g\" height=\"%.9g\"",
            rounded(path.min.x), rounded(path.min.y), rounded(size.x), rounded(size.y));
    if (radius > 0) {
        fprintf(stream, " rx=\"%g\"", radius);
    }
    /* Tiles and panels meet on whole pixels, and would show seams at another scale. */
    if (is_plain && qd_min(size.x, size.y) > 2 && size.x == floor(size.x) &&
        size.y == floor(size.y)) {
        fputs(" shape-rendering=\"crispEdges\"", stream);
    }
    end_shape(stream, width, colour);
}

void qd_svg_circle(const qd_raster *raster, qd_vec2 centre, double radius, double width,
                   qd_colour colour) {
    if (radius > 0 &&
        begin_shape(raster, qd_box_grown(qd_box_of_point(centre), radius + width / 2), colour)) {
        fprintf(raster->svg->stream, "<circle cx=\"%.15g\" cy=\"%.15g\" r=\"%.15g\"",
                rounded(centre.x), rounded(centre.y), rounded(radius));
        end_shape(raster->svg->stream, width, colour);
    }
}

void qd_svg_path(const qd_raster *raster, const qd_vec2 *points, uint32_t count, double width,
                 qd_colour colour) {
    FILE *stream = raster->svg->stream;
    qd_box bounds = QD_BOX_EMPTY;
    for (uint32_t i = 0; i < count; i++) {
        bounds = qd_box_union(bounds, qd_box_of_point(points[i]));
    }
    if (begin_shape(raster, qd_box_grown(bounds, width / 2), colour)) {
        fputs("<path d=\"", stream);
        for (uint32_t i = 0; i < count; i++) {
            fprintf(stream, "%c%.15g %.15g", i == 0 ? 'M' : 'L', rounded(points[i].x),
                    rounded(points[i].y));
        }
        fputs(width > 0 ? "\"" : "Z\"", stream);
        end_shape(stream, width, colour);
    }
}

void qd_svg_hatch(const qd_raster *raster, qd_rect rect, int spacing, qd_colour colour) {
    FILE *stream = raster->svg->stream;
    rect = qd_rect_common(rect, raster->clip);
    if (rect.w == 0 || rect.h == 0 || !begin_shape(raster, qd_rect_box(rect), colour)) {
        return;
    }
    const int right = rect.x + rect.w;
    const int bottom = rect.y + rect.h;
    fputs("<path d=\"", stream);
    /* Along a stripe, x + y stays the same. */
    for (int sum = (rect.x + rect.y + spacing - 1) / spacing * spacing + 1; sum < right + bottom;
         sum += spacing) {
        const int from = qd_max_i32(rect.x, sum - bottom);
        const int to = qd_min_i32(right, sum - rect.y);
        fprintf(stream, "M%d %dL%d %d", from, sum - from, to, sum - to);
    }
    fputs("\"", stream);
    end_shape(stream, sqrt(0.5), colour);
}

void qd_svg_text(const qd_raster *raster, qd_vec2 start, int size, int advance, const char *text,
                 qd_colour colour) {
    FILE *stream = raster->svg->stream;
    const qd_box bounds = {{start.x, start.y - size},
                           {start.x + advance * qd_utf8_length(text), start.y + size / 3.0}};
    if (begin_shape(raster, bounds, colour)) {
        fprintf(stream, "<text x=\"%g\" y=\"%g\" font-size=\"%d\" letter-spacing=\"%g\"", start.x,
                start.y, size, rounded(advance - ADVANCE_EMS * size));
        put_paint(stream, 0, colour);
        fputs(">", stream);
        put_escaped(stream, text);
        fputs("</text>\n", stream);
    }
}
