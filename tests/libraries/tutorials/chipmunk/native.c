#include <chipmunk/chipmunk.h>
#include <stdio.h>

int main(void) {
  cpSpace* space = cpSpaceNew();
  cpSpaceSetGravity(space, cpv(0, -100));
  cpShape* ground = cpSegmentShapeNew(cpSpaceGetStaticBody(space), cpv(-20, 5), cpv(20, -5), 0);
  cpShapeSetFriction(ground, 1);
  cpSpaceAddShape(space, ground);
  cpBody* body = cpSpaceAddBody(space, cpBodyNew(1, cpMomentForCircle(1, 0, 5, cpvzero)));
  cpBodySetPosition(body, cpv(0, 15));
  cpShape* ball = cpSpaceAddShape(space, cpCircleShapeNew(body, 5, cpvzero));
  cpShapeSetFriction(ball, 0.7);
  for (int step = 0; step < 60; step++) cpSpaceStep(space, 1.0 / 60);
  printf("%.4f %.4f\n", cpBodyGetPosition(body).x, cpBodyGetVelocity(body).y);
  cpSpaceFree(space);
  cpShapeFree(ball);
  cpBodyFree(body);
  cpShapeFree(ground);
}
