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

#if defined(_WIN32)
#define QD_HAS_WINDOWS_PATHS 1 /* with drives, either slash, and no heed to letter case */
#define QD_PLUGIN_ENDING ".dll"
#else
#define QD_HAS_WINDOWS_PATHS 0
#define QD_PLUGIN_ENDING ".so"
#endif

enum {
    QD_PATH_SIZE = 4096 /* in bytes of UTF-8 */
};

#endif
