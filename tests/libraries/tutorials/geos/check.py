import gs

gs.initGEOS(None, None)
reader = gs.GEOSWKTReader_create()
a = gs.GEOSWKTReader_read(reader, "POLYGON((0 0,10 0,10 10,0 10,0 0))")
b = gs.GEOSWKTReader_read(reader, "POLYGON((5 5,15 5,15 15,5 15,5 5))")
far = gs.GEOSWKTReader_read(reader, "POINT(50 50)")
assert gs.GEOSIntersects(a, b) and not gs.GEOSIntersects(a, far)
assert gs.GEOSArea(gs.GEOSIntersection(a, b)) == (1, 25.0)
assert gs.GEOSGetNumGeometries(gs.GEOSGeom_createCollection(gs.GEOS_MULTIPOLYGON, [a, b])) == 2
gs.GEOSGeom_destroy(far)
gs.finishGEOS()
