import gc

import bt


def make_world():
    config = bt.btDefaultCollisionConfiguration()
    return bt.btDiscreteDynamicsWorld(
        bt.btCollisionDispatcher(config), bt.btDbvtBroadphase(), bt.btSequentialImpulseConstraintSolver(), config
    )


def add(shape, mass, *origin):
    t, inertia = bt.btTransform(), bt.btVector3(0, 0, 0)
    t.setIdentity()
    t.setOrigin(bt.btVector3(*origin))
    if mass:
        shape.calculateLocalInertia(mass, inertia)
    body = bt.btRigidBody(bt.btRigidBody.btRigidBodyConstructionInfo(mass, bt.btDefaultMotionState(t), shape, inertia))
    world.addRigidBody(body)
    return body


world = make_world()
world.setGravity(bt.btVector3(0, -10, 0))
add(bt.btBoxShape(bt.btVector3(50, 50, 50)), 0, 0, -56, 0)
ball, heights = add(bt.btSphereShape(1), 1, 2, 10, 0), []
gc.collect()
for _ in range(150):
    world.stepSimulation(1 / 60, 10)
    t = bt.btTransform()
    ball.getMotionState().getWorldTransform(t)
    heights.append(t.getOrigin().getY())
assert (heights[60], heights[149]) == (4.9166674613952637, -5.0000085830688477)
