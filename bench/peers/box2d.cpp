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
    b2Vec2 goal{0, 0};
    float speed = 0;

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
    fixture.restitution = self.speed > 0 ? 0 : 1;
    fixture.restitutionThreshold = 0;
    self.world.CreateBody(&def)->CreateFixture(&fixture);
}

void *create(const peer_scene *scene) {
    auto *self = new engine;
    self->scale = USUAL_METRES / scene->usual_size;
    self->dt = static_cast<float>(scene->dt);
    self->goal = self->scaled(scene->goal);
    self->speed = static_cast<float>(scene->speed * self->scale);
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
    for (b2Body *body = self->world.GetBodyList(); self->speed > 0 && body != nullptr;
         body = body->GetNext()) {
        b2Vec2 way = self->goal - body->GetPosition();
        way.Normalize();
        body->SetLinearVelocity(self->speed * way);
    }
    self->world.Step(self->dt, 1, 1);
}

void destroy(void *state) {
    delete static_cast<engine *>(state);
}

struct first_hit : b2RayCastCallback {
    float least = 1;

    float ReportFixture(b2Fixture *, const b2Vec2 &, const b2Vec2 &, float fraction) override {
        return least = fraction;
    }
};

double cast_ray(void *state, qd_vec2 origin, qd_vec2 travel) {
    const auto *self = static_cast<engine *>(state);
    first_hit hit;
    self->world.RayCast(&hit, self->scaled(origin), self->scaled(origin) + self->scaled(travel));
    return hit.least;
}

/* Box2D has only a query of bounds. This true test is less work than its b2TestOverlap. */
struct circle_count : b2QueryCallback {
    b2Vec2 centre;
    float radius = 0;
    uint32_t count = 0;

    bool ReportFixture(b2Fixture *fixture) override {
        const b2Shape *shape = fixture->GetShape();
        b2Vec2 gap = b2Abs(fixture->GetBody()->GetPosition() - centre);
        float reach = radius;
        if (shape->GetType() == b2Shape::e_circle) {
            reach += shape->m_radius;
        } else {
            gap = b2Max(gap - static_cast<const b2PolygonShape *>(shape)->m_vertices[2], {0, 0});
        }
        count += gap.LengthSquared() <= reach * reach;
        return true;
    }
};

uint32_t query_circle(void *state, qd_vec2 centre, double radius) {
    const auto *self = static_cast<engine *>(state);
    circle_count found;
    found.centre = self->scaled(centre);
    found.radius = static_cast<float>(radius * self->scale);
    const b2Vec2 half = self->scaled({radius, radius});
    self->world.QueryAABB(&found, {found.centre - half, found.centre + half});
    return found.count;
}

} // namespace

const peer_engine peer_box2d = {create, step, destroy, cast_ray, query_circle};
