AC_PREREQ([2.69])
AC_INIT([culprit], [0.1.0])
AC_CONFIG_SRCDIR([src/cli/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar dist-xz -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_AWK
AC_PROG_LN_S
AC_PROG_RANLIB
AM_PROG_AR
AC_SYS_LARGEFILE
AC_SEARCH_LIBS([sqrt], [m])
AC_SEARCH_LIBS([__cxa_demangle], [stdc++ c++abi], [],
    [AC_MSG_ERROR([C++ names are demangled by the C++ library; install g++])])

PKG_PROG_PKG_CONFIG
PKG_CHECK_MODULES([DEPS], [
    expat >= 2.4
    glib-2.0 >= 2.72
    jansson >= 2.13
    libarchive >= 3.4
    zlib
    libdw >= 0.180
    libgit2 >= 1.5
    libpcre2-8 >= 10.34
    ncursesw
    sqlite3 >= 3.35])

dnl Warnings are for our code, not for the libraries' headers.
DEPS_CFLAGS=$(echo " $DEPS_CFLAGS" | sed 's/ -I/ -isystem /g; s/ -D_XOPEN_SOURCE=[[0-9]]*//')

dnl Only "make check" needs these.
PKG_CHECK_MODULES([CHECK], [check >= 0.15], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])
AM_PATH_PYTHON([3.9], [], [:])

AC_ARG_ENABLE([werror],
    [AS_HELP_STRING([--enable-werror], [treat compiler warnings in the source as errors])])
AS_IF([test "$enable_werror" = yes], [WERROR_CFLAGS=-Werror])
AC_SUBST([WERROR_CFLAGS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
