#pragma once

#include <level_zero/zet_api.h>

#include "level-zero/handle.h"

namespace zescope::launch {

#define ZE_OWNED(Name, Raw, destroy)                           \
  inline void destroy##Name(Raw raw) { ZE_TRY(destroy, raw); } \
  using Name = ze::Handle<Raw, destroy##Name>

ZE_OWNED(Queue, ze_command_queue_handle_t, zeCommandQueueDestroy);
ZE_OWNED(List, ze_command_list_handle_t, zeCommandListDestroy);
ZE_OWNED(EventPool, ze_event_pool_handle_t, zeEventPoolDestroy);
ZE_OWNED(Event, ze_event_handle_t, zeEventDestroy);
ZE_OWNED(Module, ze_module_handle_t, zeModuleDestroy);
ZE_OWNED(BuildLog, ze_module_build_log_handle_t, zeModuleBuildLogDestroy);
ZE_OWNED(KernelHandle, ze_kernel_handle_t, zeKernelDestroy);
ZE_OWNED(ImageHandle, ze_image_handle_t, zeImageDestroy);
ZE_OWNED(Sampler, ze_sampler_handle_t, zeSamplerDestroy);
ZE_OWNED(QueryPool, zet_metric_query_pool_handle_t, zetMetricQueryPoolDestroy);
ZE_OWNED(Query, zet_metric_query_handle_t, zetMetricQueryDestroy);

#undef ZE_OWNED

}  // namespace zescope::launch
