# awk -f plot.awk RESULTS: draws the time of a step against the number of bodies, as SVG.

function number(cell) {
    gsub(/[, ]/, "", cell)
    return cell + 0
}

function x_of(bodies) {
    return LEFT + WIDTH * log(bodies / 1000) / log(1000)
}

function y_of(ms) {
    return TOP + HEIGHT * log(1000 / ms) / log(1000 / 0.001)
}

function add(series, bodies, ms) {
    if (ms > 0) {
        end_x[series] = x_of(bodies)
        end_y[series] = y_of(ms)
        points[series] = points[series] sprintf("%.1f,%.1f ", end_x[series], end_y[series])
    }
}

function label(x, y, anchor, text) {
    printf "<text x='%.1f' y='%.1f' text-anchor='%s'>%s</text>\n", x, y + 4, anchor, text
}

function rule(y, style) {
    printf "<path d='M%d %.1fh%d' %s/>\n", LEFT, y, WIDTH, style
}

function draw_axes(    i, count, marks) {
    count = split("0.001 0.01 0.1 1 10 100 1,000", marks, " ")
    for (i = 1; i <= count; i++) {
        rule(y_of(number(marks[i])), "stroke='#ddd'")
        label(LEFT - 8, y_of(number(marks[i])), "end", marks[i] " ms")
    }
    count = split("1,000 10,000 100,000 1,000,000", marks, " ")
    for (i = 1; i <= count; i++) {
        label(x_of(number(marks[i])), TOP + HEIGHT + 16, "middle", marks[i])
    }
    label(LEFT + WIDTH / 2, TOP + HEIGHT + 36, "middle", "bodies")
    rule(y_of(1000 / 60), "stroke='#555' stroke-dasharray='2 4'")
    label(LEFT + 4, y_of(1000 / 60) - 9, "start", "60 steps a second")
}

# Each line is named at its end, so that colour is not the only key.
function draw_line(series, name, colour, dashes, y) {
    printf "<polyline points='%s' fill='none' stroke='%s' stroke-width='2.5'", points[series], colour
    printf " stroke-dasharray='%s'/>\n", dashes
    label(end_x[series] + 8, y, "start", name)
}

BEGIN {
    FS = "|"
    LEFT = 80; TOP = 44; WIDTH = 480; HEIGHT = 360; LINE_HEIGHT = 15
    split("Box2D|Chipmunk|quadtree|auto|auto, two threads", NAMES, "|")
    split("#cc79a7|#d55e00|#009e73|#0072b2|#000", COLOURS, "|")
    split("3 3|9 4|none|none|none", DASHES, "|")
}

/^<!-- table / {
    split($0, words, " ")
    table = words[3]
}

table == "step-peers" && $2 == " `gas` " {
    add(1, number($3), number($5))
    add(2, number($3), number($4))
}

table == "step-sizes" && number($2) > 0 {
    for (column = 3; column <= 5; column++) {
        add(column, number($2), number($column))
    }
}

END {
    print "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 700 456' width='700' role='img'"
    print "     font-family='sans-serif' font-size='13'>"
    print "<title>Time for one step of gas, from a thousand to a million bodies</title>"
    print "<rect width='700' height='456' fill='#fff'/>"
    label(LEFT, 20, "start", "One whole step of gas (median; both axes are logarithmic)")
    draw_axes()
    for (series = 1; series in NAMES; series++) {
        if (series in points) {
            y = end_y[series]
            if (series - 1 in points && y - last_y < LINE_HEIGHT && last_y - y < LINE_HEIGHT) {
                y = y >= end_y[series - 1] ? last_y + LINE_HEIGHT : last_y - LINE_HEIGHT
            }
            draw_line(series, NAMES[series], COLOURS[series], DASHES[series], last_y = y)
        }
    }
    print "</svg>"
}
