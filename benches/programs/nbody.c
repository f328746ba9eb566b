/* Six bodies under gravity: doubles, structures and square roots. */
#include <math.h>
#include <stdio.h>

#define BODIES 6

struct Body {
    double x, y, z, vx, vy, vz, mass;
};

void advance(struct Body bodies[], double dt) {
    for (int i = 0; i < BODIES; i++) {
        struct Body *a = &bodies[i];
        for (int j = i + 1; j < BODIES; j++) {
            struct Body *b = &bodies[j];
            double dx = a->x - b->x, dy = a->y - b->y, dz = a->z - b->z;
            double squared = dx * dx + dy * dy + dz * dz;
            double pull = dt / (squared * sqrt(squared));
            a->vx -= dx * b->mass * pull;
            a->vy -= dy * b->mass * pull;
            a->vz -= dz * b->mass * pull;
            b->vx += dx * a->mass * pull;
            b->vy += dy * a->mass * pull;
            b->vz += dz * a->mass * pull;
        }
    }
    for (int i = 0; i < BODIES; i++) {
        bodies[i].x += dt * bodies[i].vx;
        bodies[i].y += dt * bodies[i].vy;
        bodies[i].z += dt * bodies[i].vz;
    }
}

int main() {
    struct Body bodies[BODIES] = {{0, 0, 0, 0, 0, 0, 1000}};
    for (int i = 1; i < BODIES; i++) {
        double radius = 3.0 * i;
        bodies[i] = (struct Body){radius, 0, 0.1 * i, 0, sqrt(1000 / radius), 0, 0.01 * i};
    }
    for (int step = 0; step < 1000000; step++) advance(bodies, 0.0001);
    for (int i = 0; i < BODIES; i++) printf("%.6f %.6f\n", bodies[i].x, bodies[i].y);
    return 0;
}
