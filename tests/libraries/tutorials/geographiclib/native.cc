#include <GeographicLib/Geodesic.hpp>
#include <GeographicLib/PolygonArea.hpp>
#include <GeographicLib/UTMUPS.hpp>
#include <cstdio>
using namespace GeographicLib;

int main() {
  const Geodesic& earth = Geodesic::WGS84();
  double distance, latitude, longitude, x, y, perimeter, area;
  double arc = earth.Inverse(40.6, -73.8, 51.6, -0.5, distance);
  std::printf("%.6f %.3f\n", arc, distance);
  earth.Direct(40.6, -73.8, 51, 5.5e6, latitude, longitude);
  std::printf("%.6f %.6f\n", latitude, longitude);
  int zone;
  bool north;
  UTMUPS::Forward(33.3, 44.4, zone, north, x, y);
  std::printf("%s %.2f %.2f\n", UTMUPS::EncodeZone(zone, north).c_str(), x, y);
  PolygonArea polygon(earth);
  polygon.AddPoint(52, 0);
  polygon.AddPoint(41, -74);
  polygon.AddPoint(-23, -43);
  unsigned count = polygon.Compute(false, true, perimeter, area);
  std::printf("%u %.1f %.0f\n", count, perimeter, area);
}
