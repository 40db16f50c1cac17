/* What each system offers. Where one of these is 0, the calls for it still link and fail, and the
 * program leaves it out of its options and menus. */
#ifndef QD_BASE_OS_SYSTEM_H
#define QD_BASE_OS_SYSTEM_H

#if defined(__EMSCRIPTEN__)
#define QD_IS_IN_BROWSER 1
#define QD_OFFERS_THREADS 0
#define QD_OFFERS_PROCESSES 0
#define QD_OFFERS_PLUGINS 0
#else
#define QD_IS_IN_BROWSER 0
#define QD_OFFERS_THREADS 1
#define QD_OFFERS_PROCESSES 1
#define QD_OFFERS_PLUGINS 1
#endif

#endif
