#pragma once

namespace zescope::sim {

// Prints the members of the JSON object that server/devices/simulator/testing/types.ts calls Snapshot. Needs the lock.
void printSnapshot();

}  // namespace zescope::sim
