AC_INIT([froglet], [0.1.0])
AC_CONFIG_SRCDIR([src/md/md.h])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([foreign subdir-objects -Wall])
AM_SILENT_RULES([yes])

AC_REQUIRE_AUX_FILE([tap-driver.sh])

AC_PROG_AWK
AC_PROG_CC([gcc-16 gcc])
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[_Static_assert(__GNUC__ >= 16, "too old");]])], [],
    [AC_MSG_ERROR([froglet needs GCC 16 or later; if it is installed, name it as CC=...])])
: "${ARFLAGS=cr}"
AC_SUBST([ARFLAGS])
AM_PROG_AR
AC_PROG_RANLIB
AC_OPENMP
AC_CHECK_TOOL([OBJCOPY], [objcopy])
AM_MISSING_PROG([HELP2MAN], [help2man])

AC_SUBST([REQUIRES], ['OpenCL gsl yaml-0.1 jansson zlib'])
PKG_CHECK_MODULES([DEPS], [$REQUIRES])
PKG_CHECK_MODULES([CHECK], [check], [], [AC_MSG_WARN([the tests need the Check library])])
AC_CHECK_HEADER([vkFFT.h], [], [AC_MSG_ERROR([VkFFT is missing; its Debian package is libvkfft-dev])],
    [#define VKFFT_BACKEND 3])

AC_CONFIG_FILES([Makefile froglet.pc:src/api/froglet.pc.in])
AC_OUTPUT
