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

dnl These come without a file for pkg-config.
AC_SEARCH_LIBS([BZ2_bzDecompress], [bz2], [],
    [AC_MSG_ERROR([there is no libbz2; install libbz2-dev])])
AC_SEARCH_LIBS([csv_parse], [csv], [], [AC_MSG_ERROR([there is no libcsv; install libcsv-dev])])
AC_SEARCH_LIBS([rust_demangle], [iberty], [],
    [AC_MSG_ERROR([there is no libiberty; install libiberty-dev])])
AC_SEARCH_LIBS([sb_stemmer_new], [stemmer], [],
    [AC_MSG_ERROR([there is no libstemmer; install libstemmer-dev])])

PKG_PROG_PKG_CONFIG
PKG_CHECK_MODULES([DEPS], [
    expat >= 2.4
    glib-2.0 >= 2.72
    icu-uc >= 60
    jansson >= 2.13
    libarchive >= 3.4
    zlib
    libdw >= 0.180
    libgit2 >= 1.5
    liblzma
    libzstd
    libpcre2-8 >= 10.34
    ncursesw
    sqlite3 >= 3.35])

dnl Only talking to a server needs this. It is loaded when first used, since linking it would add
dnl half again to the start of every command.
AC_ARG_WITH([curl],
    [AS_HELP_STRING([--without-curl], [leave out everything that talks to a server])])
AS_IF([test "$with_curl" != no],
    [PKG_CHECK_MODULES([CURL], [libcurl >= 7.66], [],
        [AC_MSG_ERROR([there is no libcurl; install libcurl4-openssl-dev, or pass --without-curl])])
    AC_SEARCH_LIBS([dlopen], [dl])
    DEPS_CFLAGS="$DEPS_CFLAGS $CURL_CFLAGS -DHAVE_CURL"])

dnl Warnings are for our code, not for the libraries' headers.
DEPS_CFLAGS=$(echo " $DEPS_CFLAGS" | sed 's/ -I/ -isystem /g; s/ -D_XOPEN_SOURCE=[[0-9]]*//')

dnl The tracer knows one processor's registers and instructions.
AC_CHECK_DECL([__x86_64__], [have_tracer=yes],
    [AC_MSG_WARN([leaving out the tracer, which records compiled tests on x86-64 only])])
AM_CONDITIONAL([HAVE_TRACER], [test "$have_tracer" = yes])

dnl Only "make check" needs these.
PKG_CHECK_MODULES([CHECK], [check >= 0.15], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])
AM_PATH_PYTHON([3.9], [], [:])

AC_ARG_ENABLE([werror],
    [AS_HELP_STRING([--enable-werror], [treat compiler warnings in the source as errors])])
AS_IF([test "$enable_werror" = yes], [WERROR_CFLAGS=-Werror WERROR_JAVACFLAGS=-Werror])
AC_SUBST([WERROR_CFLAGS])
AC_SUBST([WERROR_JAVACFLAGS])

dnl To some versions of clang, a lock that is held until the end of its scope is an unused variable.
AC_MSG_CHECKING([whether a variable with a cleanup counts as used])
saved_cflags=$CFLAGS
CFLAGS="$CFLAGS -Werror=unused-variable"
AC_COMPILE_IFELSE(
    [AC_LANG_PROGRAM([[void drop(int *);]], [[__attribute__((cleanup(drop))) int held = 0;]])],
    [AC_MSG_RESULT([yes])],
    [AC_MSG_RESULT([no]); AC_SUBST([CLEANUP_CFLAGS], [-Wno-unused-variable])])
CFLAGS=$saved_cflags

dnl Only recording JUnit tests needs these.
AC_ARG_WITH([java],
    [AS_HELP_STRING([--without-java], [leave out the agent that records JUnit tests])])
AC_ARG_WITH([asm],
    [AS_HELP_STRING([--with-asm=DIR],
        [find asm.jar, asm-commons.jar and asm-tree.jar in DIR (default: /usr/share/java)])],
    [ASM_DIR=$withval], [ASM_DIR=/usr/share/java])
AC_SUBST([ASM_DIR])
AC_ARG_VAR([JAVAC], [Java compiler, of JDK 9 or later])
AC_ARG_VAR([JAVA], [Java launcher])
AC_CHECK_PROGS([JAVAC], [javac], [false])
AC_CHECK_PROGS([JAVA], [java], [false])

no_java=
for jar in asm asm-commons asm-tree; do
    test -f "$ASM_DIR/$jar.jar" || no_java="there is no $ASM_DIR/$jar.jar; install libasm-java"
done
{ $JAVAC --release 8 -version && $JAVA -version; } >&AS_MESSAGE_LOG_FD 2>&1 ||
    no_java="there is no JDK 9 or later; install default-jdk-headless"
AS_CASE([$with_java:$no_java],
    [no:*], [no_java=unwanted; AC_MSG_NOTICE([leaving out the Java agent, as asked])],
    [*:], [],
    [yes:*], [AC_MSG_ERROR([cannot build the Java agent: $no_java])],
    [AC_MSG_WARN([leaving out the Java agent, which records JUnit tests: $no_java])])
AM_CONDITIONAL([HAVE_JAVA], [test -z "$no_java"])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
