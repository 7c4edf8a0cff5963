// Older loaders refuse a driver unless it exports every table, even those of features that it lacks.

#include "simulator/driver/entry.h"

namespace zescope::sim {

SIM_TABLE(zeGetPhysicalMem, void) {}
SIM_TABLE(zeGetVirtualMem, void) {}
SIM_TABLE(zetGetDevice, void) {}
SIM_TABLE(zetGetModule, void) {}
SIM_TABLE(zetGetKernel, void) {}
SIM_TABLE(zetGetTracerExp, void) {}
SIM_TABLE(zetGetDebug, void) {}
SIM_TABLE(zesGetScheduler, void) {}
SIM_TABLE(zesGetPerformanceFactor, void) {}
SIM_TABLE(zesGetStandby, void) {}
SIM_TABLE(zesGetFirmware, void) {}
SIM_TABLE(zesGetFabricPort, void) {}
SIM_TABLE(zesGetPsu, void) {}
SIM_TABLE(zesGetLed, void) {}
SIM_TABLE(zesGetDiagnostics, void) {}

}  // namespace zescope::sim
