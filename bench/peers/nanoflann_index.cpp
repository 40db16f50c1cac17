/* nanoflann's k-d tree, over the boxes' centres. It holds only points, so each search reaches
 * further by the largest box's radius, and tests the boxes that it finds. */
#include "peers/indexes.h"

#include <nanoflann.hpp>

#include <array>
#include <vector>

namespace {

using point = std::array<float, 2>;

point centre_of(qd_box box) {
    return {static_cast<float>((box.min.x + box.max.x) / 2),
            static_cast<float>((box.min.y + box.max.y) / 2)};
}

/* With a margin for the floats. */
double radius_of(qd_box box) {
    const qd_vec2 size = {box.max.x - box.min.x, box.max.y - box.min.y};
    return 0.501 * sqrt(size.x * size.x + size.y * size.y);
}

struct cloud {
    std::vector<point> centres;
    const qd_box *boxes;
    double radius = 0;

    cloud(const qd_box *from, uint32_t count) : centres(count), boxes(from) {
        for (uint32_t i = 0; i < count; i++) {
            centres[i] = centre_of(boxes[i]);
            radius = peer_most(radius, radius_of(boxes[i]));
        }
    }
    size_t kdtree_get_point_count() const {
        return centres.size();
    }
    float kdtree_get_pt(size_t item, size_t axis) const {
        return centres[item][axis];
    }
    template <typename Box> bool kdtree_get_bbox(Box &) const {
        return false;
    }
};

struct engine {
    cloud points;
    nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, cloud>, cloud, 2> tree;

    engine(const qd_box *boxes, uint32_t count) : points(boxes, count), tree(2, points) {}
};

/* `visit` takes an item, and returns how far to look from then on. */
template <typename Visit> struct results {
    Visit visit;
    double radius, reach;

    float worstDist() const {
        return static_cast<float>((reach + radius) * (reach + radius));
    }
    bool addPoint(float, uint32_t item) {
        reach = visit(item);
        return true;
    }
    bool full() const {
        return true;
    }
};

template <typename Visit> void search(const engine &self, point from, double reach, Visit visit) {
    results<Visit> found = {visit, self.points.radius, reach};
    self.tree.findNeighbors(found, from.data(), {});
}

void *create(const qd_box *boxes, uint32_t count) {
    return new engine(boxes, count);
}

void destroy(void *self) {
    delete static_cast<engine *>(self);
}

template <typename Visit> void each_in(const engine &self, qd_box area, Visit visit) {
    const double reach = radius_of(area);
    search(self, centre_of(area), reach, [&](uint32_t item) {
        if (peer_overlap(self.points.boxes[item], area)) {
            visit(item);
        }
        return reach;
    });
}

double query(void *self, qd_box area) {
    double sum = 0;
    each_in(*static_cast<engine *>(self), area, [&](uint32_t item) { sum += item + 1; });
    return sum;
}

double nearest(void *self, qd_vec2 from) {
    const engine &index = *static_cast<engine *>(self);
    peer_best best = {};
    search(index, centre_of({from, from}), INFINITY, [&](uint32_t item) {
        peer_best_add(&best, peer_distance(index.points.boxes[item], from));
        return peer_best_limit(&best);
    });
    return peer_best_sum(&best);
}

double pairs(void *self) {
    const engine &index = *static_cast<engine *>(self);
    double sum = 0;
    for (uint32_t one = 0; one < index.points.centres.size(); one++) {
        each_in(index, index.points.boxes[one],
                [&](uint32_t other) { sum += one < other ? one + other : 0; });
    }
    return sum;
}

} // namespace

const peer_index peer_nanoflann_index = {create, destroy, nullptr, nullptr,
                                         query,  nullptr, nearest, pairs};
