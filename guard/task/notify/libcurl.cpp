#include "guard/task/notify/libcurl.hpp"

#include <dlfcn.h>

namespace cctask {
namespace {

#ifdef __APPLE__
constexpr const char* libcurl_file = "libcurl.4.dylib";
#else
constexpr const char* libcurl_file = "libcurl.so.4";
#endif

ccguard::Result<Libcurl> load_libcurl() {
  void* const library = dlopen(libcurl_file, RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) return ccguard::failure("libcurl is needed ({})", dlerror());

  const char* missing = nullptr;
  const auto find = [&]<class Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(dlsym(library, name));
    if (function == nullptr) missing = name;
  };
  Libcurl curl{};
  find(curl.easy_cleanup, "curl_easy_cleanup");
  find(curl.easy_getinfo, "curl_easy_getinfo");
  find(curl.easy_init, "curl_easy_init");
  find(curl.easy_perform, "curl_easy_perform");
  find(curl.easy_setopt, "curl_easy_setopt");
  find(curl.easy_strerror, "curl_easy_strerror");
  find(curl.free, "curl_free");
  find(curl.global_init, "curl_global_init");
  find(curl.mime_addpart, "curl_mime_addpart");
  find(curl.mime_data, "curl_mime_data");
  find(curl.mime_encoder, "curl_mime_encoder");
  find(curl.mime_free, "curl_mime_free");
  find(curl.mime_init, "curl_mime_init");
  find(curl.mime_type, "curl_mime_type");
  find(curl.slist_append, "curl_slist_append");
  find(curl.slist_free_all, "curl_slist_free_all");
  find(curl.url, "curl_url");
  find(curl.url_cleanup, "curl_url_cleanup");
  find(curl.url_get, "curl_url_get");
  find(curl.url_set, "curl_url_set");
  if (missing != nullptr) return ccguard::failure("libcurl is too old: it has no {}", missing);

  if (const auto code = curl.global_init(CURL_GLOBAL_DEFAULT); code != CURLE_OK) {
    return ccguard::failure("libcurl did not start ({})", curl.easy_strerror(code));
  }
  return curl;
}

}  // namespace

const ccguard::Result<Libcurl>& libcurl() {
  static const auto loaded = load_libcurl();
  return loaded;
}

}  // namespace cctask
