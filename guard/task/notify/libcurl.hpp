#pragma once

#include <curl/curl.h>

#include "guard/core/result.hpp"

namespace cctask {

/// The functions of libcurl that we call. It is loaded on first use, because linking it and the 30
/// libraries behind it adds 3 ms to every start, and `cctask done` has about 1 ms in all.
struct Libcurl {
  decltype(&curl_easy_cleanup) easy_cleanup;
  decltype(&curl_easy_getinfo) easy_getinfo;
  decltype(&curl_easy_init) easy_init;
  decltype(&curl_easy_perform) easy_perform;
  decltype(&curl_easy_setopt) easy_setopt;
  decltype(&curl_easy_strerror) easy_strerror;
  decltype(&curl_free) free;
  decltype(&curl_global_init) global_init;
  decltype(&curl_mime_addpart) mime_addpart;
  decltype(&curl_mime_data) mime_data;
  decltype(&curl_mime_encoder) mime_encoder;
  decltype(&curl_mime_free) mime_free;
  decltype(&curl_mime_init) mime_init;
  decltype(&curl_mime_type) mime_type;
  decltype(&curl_slist_append) slist_append;
  decltype(&curl_slist_free_all) slist_free_all;
  decltype(&curl_url) url;
  decltype(&curl_url_cleanup) url_cleanup;
  decltype(&curl_url_get) url_get;
  decltype(&curl_url_set) url_set;
};

/// Loaded and set up once, and kept until the process ends.
const ccguard::Result<Libcurl>& libcurl();

}  // namespace cctask
