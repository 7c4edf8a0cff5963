#include "capture/launches.h"
#include "capture/objects.h"
#include "capture/spool.h"

bool zescope::startLayer(cl_icd_dispatch& layer) {
  if (!capture::spool::open()) return false;
  capture::watchObjects(layer);
  capture::watchLaunches(layer);
  return true;
}
