/* Linked into the static Linux binary. To look up a host, a static glibc would load the modules
 * that /etc/nsswitch.conf names, and systemd's can crash it. These two are built in. */
#include <nss.h>

__attribute__((constructor)) static void use_built_in_resolvers(void) {
    __nss_configure_lookup("hosts", "files dns");
}
