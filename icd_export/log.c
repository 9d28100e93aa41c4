// The settings and the log, for what happens without Go. See the packages settings and log.

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "shell.h"

#ifdef __ANDROID__
#include <android/log.h>

// From <sys/system_properties.h>, which only the NDK has.
enum { PROP_VALUE_MAX = 92 };
int __system_property_get(const char *name, char *value);
#endif

const char *scoria_setting(const char *variable, const char *property) {
	const char *value = getenv(variable);
	if (value && *value)
		return value;
#ifdef __ANDROID__
	static _Thread_local char stored[PROP_VALUE_MAX];
	if (__system_property_get(property, stored) > 0)
		return stored;
#endif
	return "";
}

void scoria_log_error(const char *format, ...) {
	const char *level = scoria_setting("SCORIA_LOG", "debug.scoria.log");
	if (!*level || strcasecmp(level, "off") == 0)
		return;
	char message[256];
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(message, sizeof message, format, arguments);
	va_end(arguments);
#ifdef __ANDROID__
	__android_log_write(ANDROID_LOG_ERROR, "scoria", message);
#endif
	dprintf(2, "scoria: error: %s\n", message);
}
