/* The grid that a game would write for itself: a list of items for each square, and a box in every
 * square that it touches. The squares' size is tuned to the benchmark's boxes. */
#include "peers/indexes.h"

#include <algorithm>
#include <vector>

namespace {

const double SIDE = 24;

struct square {
    int x, y;
};

struct engine {
    const qd_box *boxes;
    int width; /* in squares, both ways; the outer ones run on for ever */
    std::vector<std::vector<uint32_t>> lists;

    int along(double at) const {
        return std::min(std::max(static_cast<int>(at * (1 / SIDE)), 0), width - 1);
    }
    std::vector<uint32_t> &list(square at) {
        return lists[static_cast<size_t>(at.y * width + at.x)];
    }
    /* Whether this is the one square that reports what happens at `point`. */
    bool owns(square at, qd_vec2 point) const {
        return along(point.x) == at.x && along(point.y) == at.y;
    }
    bool owns_pair(square at, qd_box a, qd_box b) const {
        return peer_overlap(a, b) &&
               owns(at, {peer_most(a.min.x, b.min.x), peer_most(a.min.y, b.min.y)});
    }
    template <typename Visit> void each_square(qd_box box, Visit visit) {
        const square last = {along(box.max.x), along(box.max.y)};
        for (int y = along(box.min.y); y <= last.y; y++) {
            for (int x = along(box.min.x); x <= last.x; x++) {
                visit(square{x, y});
            }
        }
    }
    void add(uint32_t item) {
        each_square(boxes[item], [&](square at) { list(at).push_back(item); });
    }
};

void *create(const qd_box *boxes, uint32_t count) {
    double reach = 0;
    for (uint32_t i = 0; i < count; i++) {
        reach = peer_most(reach, peer_most(boxes[i].max.x, boxes[i].max.y));
    }
    auto *self = new engine{boxes, static_cast<int>(reach / SIDE) + 1, {}};
    self->lists.resize(static_cast<size_t>(self->width * self->width));
    for (uint32_t i = 0; i < count; i++) {
        self->add(i);
    }
    return self;
}

void destroy(void *self) {
    delete static_cast<engine *>(self);
}

void move(void *self, uint32_t item, qd_box from) {
    engine &grid = *static_cast<engine *>(self);
    grid.each_square(from, [&](square at) {
        std::vector<uint32_t> &list = grid.list(at);
        *std::find(list.begin(), list.end(), item) = list.back();
        list.pop_back();
    });
    grid.add(item);
}

double query(void *self, qd_box area) {
    engine &grid = *static_cast<engine *>(self);
    double sum = 0;
    grid.each_square(area, [&](square at) {
        for (const uint32_t item : grid.list(at)) {
            sum += grid.owns_pair(at, grid.boxes[item], area) ? item + 1 : 0;
        }
    });
    return sum;
}

double cast(void *self, qd_vec2 from, qd_vec2 to) {
    engine &grid = *static_cast<engine *>(self);
    const square step = {to.x > from.x ? 1 : -1, to.y > from.y ? 1 : -1};
    const auto leaving = [&](int at, int way, double start, double end) {
        const bool is_last = at + way < 0 || at + way >= grid.width;
        return is_last ? 2 : ((at + (way > 0)) * SIDE - start) / (end - start);
    };
    double clear = 1;
    for (square at = {grid.along(from.x), grid.along(from.y)};;) {
        for (const uint32_t item : grid.list(at)) {
            clear = peer_clip(grid.boxes[item], from, to, clear);
        }
        const double x = leaving(at.x, step.x, from.x, to.x);
        const double y = leaving(at.y, step.y, from.y, to.y);
        if (clear <= peer_least(x, y)) {
            return clear;
        }
        at = x < y ? square{at.x + step.x, at.y} : square{at.x, at.y + step.y};
    }
}

/* In rings of squares about the point. */
double nearest(void *self, qd_vec2 from) {
    engine &grid = *static_cast<engine *>(self);
    const square home = {grid.along(from.x), grid.along(from.y)};
    peer_best best = {};
    const auto look_in = [&](square at) {
        if (std::min(at.x, at.y) < 0 || std::max(at.x, at.y) >= grid.width) {
            return;
        }
        for (const uint32_t item : grid.list(at)) {
            const qd_box box = grid.boxes[item];
            if (grid.owns(at, {peer_least(peer_most(from.x, box.min.x), box.max.x),
                               peer_least(peer_most(from.y, box.min.y), box.max.y)})) {
                peer_best_add(&best, peer_distance(box, from));
            }
        }
    };
    for (int ring = 0; ring < grid.width && (ring - 1) * SIDE < peer_best_limit(&best); ring++) {
        for (int y = -ring; y <= ring; y++) {
            for (int x = -ring; x <= ring; x += std::abs(y) == ring ? 1 : 2 * ring) {
                look_in({home.x + x, home.y + y});
            }
        }
    }
    return peer_best_sum(&best);
}

double pairs(void *self) {
    engine &grid = *static_cast<engine *>(self);
    double sum = 0;
    grid.each_square({{0, 0}, {grid.width * SIDE, grid.width * SIDE}}, [&](square at) {
        const std::vector<uint32_t> &list = grid.list(at);
        for (auto a = list.begin(); a != list.end(); a++) {
            for (auto b = list.begin(); b != a; b++) {
                sum += grid.owns_pair(at, grid.boxes[*a], grid.boxes[*b]) ? *a + *b : 0;
            }
        }
    });
    return sum;
}

} // namespace

const peer_index peer_grid_index = {create, destroy, move, move, query, cast, nearest, pairs};
