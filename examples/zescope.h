// Include this to mark regions. zescope defines the macros itself, and for any other compiler they vanish.
#ifndef ZESCOPE
#define ZESCOPE_BEGIN(name)
#define ZESCOPE_END(name)
#endif
