/* Box2D 2.4. */
#include "peers/peers.h"

#include <box2d/box2d.h>
#include <initializer_list>

namespace {

/* Its margins are tuned for bodies of about a metre, so the scene is scaled to suit them. */
const double USUAL_METRES = 0.6;

struct engine {
    b2World world{b2Vec2(0, 0)};
    double scale = 1;
    float dt = 0;

    b2Vec2 scaled(qd_vec2 v) const {
        return b2Vec2(static_cast<float>(v.x * scale), static_cast<float>(v.y * scale));
    }
};

void add_body(engine &self, const peer_body &from) {
    b2BodyDef def;
    def.type = from.is_static ? b2_staticBody : b2_dynamicBody;
    def.position = self.scaled(from.position);
    def.linearVelocity = self.scaled(from.velocity);
    def.fixedRotation = true;
    const b2Vec2 half = self.scaled(from.half);
    b2CircleShape circle;
    circle.m_radius = half.x;
    b2PolygonShape box;
    box.SetAsBox(half.x, half.y);
    b2FixtureDef fixture;
    fixture.shape = from.is_circle ? static_cast<b2Shape *>(&circle) : &box;
    fixture.density =
        static_cast<float>(from.mass / (from.half.x * from.half.y * (from.is_circle ? b2_pi : 4)));
    fixture.friction = 0;
    fixture.restitution = 1;
    fixture.restitutionThreshold = 0;
    self.world.CreateBody(&def)->CreateFixture(&fixture);
}

void *create(const peer_scene *scene) {
    auto *self = new engine;
    self->scale = USUAL_METRES / scene->usual_size;
    self->dt = static_cast<float>(scene->dt);
    self->world.SetAllowSleeping(false);
    self->world.SetContinuousPhysics(false);
    for (uint32_t i = 0; i < scene->count; i++) {
        add_body(*self, scene->bodies[i]);
    }
    const qd_vec2 size = scene->size;
    const double thick = scene->usual_size;
    for (const double side : {-1.0, 1.0}) {
        add_body(*self, {{size.x / 2 + side * (size.x / 2 + thick), size.y / 2},
                         {},
                         {thick, size.y / 2},
                         1,
                         false,
                         true});
        add_body(*self, {{size.x / 2, size.y / 2 + side * (size.y / 2 + thick)},
                         {},
                         {size.x / 2, thick},
                         1,
                         false,
                         true});
    }
    return self;
}

void step(void *state) {
    auto *self = static_cast<engine *>(state);
    self->world.Step(self->dt, 1, 1);
}

void destroy(void *state) {
    delete static_cast<engine *>(state);
}

} // namespace

const peer_engine peer_box2d = {create, step, destroy};
