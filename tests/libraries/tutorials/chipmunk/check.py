import cp

space = cp.cpSpaceNew()
cp.cpSpaceSetGravity(space, cp.cpv(0, -100))
ground = cp.cpSegmentShapeNew(cp.cpSpaceGetStaticBody(space), cp.cpv(-20, 5), cp.cpv(20, -5), 0)
cp.cpShapeSetFriction(ground, 1)
cp.cpSpaceAddShape(space, ground)
body = cp.cpSpaceAddBody(space, cp.cpBodyNew(1, cp.cpMomentForCircle(1, 0, 5, cp.cpvzero)))
cp.cpBodySetPosition(body, cp.cpv(0, 15))
ball = cp.cpSpaceAddShape(space, cp.cpCircleShapeNew(body, 5, cp.cpvzero))
cp.cpShapeSetFriction(ball, 0.7)
for _ in range(60):
    cp.cpSpaceStep(space, 1 / 60)
print(f"{cp.cpBodyGetPosition(body).x:.4f} {cp.cpBodyGetVelocity(body).y:.4f}")
cp.cpSpaceFree(space)
cp.cpShapeFree(ball)
cp.cpBodyFree(body)
cp.cpShapeFree(ground)
