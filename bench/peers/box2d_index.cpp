/* Box2D 2.4's dynamic tree. Its boxes have a margin, so each hit is tested again. */
#include "peers/indexes.h"

#include <box2d/b2_dynamic_tree.h>

#include <vector>

namespace {

/* Its margin is tuned for bodies of about a metre. */
const double METRES = 0.125;

struct engine {
    b2DynamicTree tree;
    const qd_box *boxes;
    std::vector<int32> proxies;

    uint32_t item_of(int32 proxy) const {
        return static_cast<uint32_t>(static_cast<const qd_box *>(tree.GetUserData(proxy)) - boxes);
    }
};

b2Vec2 scaled(qd_vec2 v) {
    return b2Vec2(static_cast<float>(v.x * METRES), static_cast<float>(v.y * METRES));
}

b2AABB scaled(qd_box box) {
    return {scaled(box.min), scaled(box.max)};
}

void add(engine &self, uint32_t item) {
    self.proxies[item] =
        self.tree.CreateProxy(scaled(self.boxes[item]), const_cast<qd_box *>(&self.boxes[item]));
}

void *create(const qd_box *boxes, uint32_t count) {
    auto *self = new engine;
    self->boxes = boxes;
    self->proxies.resize(count);
    for (uint32_t i = 0; i < count; i++) {
        add(*self, i);
    }
    return self;
}

void destroy(void *self) {
    delete static_cast<engine *>(self);
}

void move(void *self, uint32_t item, qd_box) {
    engine &index = *static_cast<engine *>(self);
    index.tree.MoveProxy(index.proxies[item], scaled(index.boxes[item]), b2Vec2(0, 0));
}

void replace(void *self, uint32_t item, qd_box) {
    engine &index = *static_cast<engine *>(self);
    index.tree.DestroyProxy(index.proxies[item]);
    add(index, item);
}

/* Sums `added` + item over the hits from `first` on. */
struct tally {
    const engine &index;
    qd_box area;
    uint32_t first, added;
    double sum;

    bool QueryCallback(int32 proxy) {
        const uint32_t item = index.item_of(proxy);
        sum += item >= first && peer_overlap(index.boxes[item], area) ? added + item : 0;
        return true;
    }
};

double run(tally found) {
    found.index.tree.Query(&found, scaled(found.area));
    return found.sum;
}

double query(void *self, qd_box area) {
    return run({*static_cast<engine *>(self), area, 0, 1, 0});
}

double pairs(void *self) {
    const engine &index = *static_cast<engine *>(self);
    double sum = 0;
    for (uint32_t one = 0; one < index.proxies.size(); one++) {
        sum += run({index, index.boxes[one], one + 1, one, 0});
    }
    return sum;
}

struct ray {
    const engine &index;
    qd_vec2 from, to;
    double clear;

    float RayCastCallback(const b2RayCastInput &, int32 proxy) {
        clear = peer_clip(index.boxes[index.item_of(proxy)], from, to, clear);
        return static_cast<float>(clear);
    }
};

double cast(void *self, qd_vec2 from, qd_vec2 to) {
    ray found = {*static_cast<engine *>(self), from, to, 1};
    found.index.tree.RayCast(&found, b2RayCastInput{scaled(from), scaled(to), 1});
    return found.clear;
}

} // namespace

const peer_index peer_box2d_index = {create, destroy, move, replace, query, cast, nullptr, pairs};
