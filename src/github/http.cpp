#include "github/http.hpp"

#include <curl/curl.h>

#include "base/error.hpp"
#include "base/interrupt.hpp"
#include "base/pattern.hpp"
#include "base/shared_library.hpp"

namespace gatehouse::github {
namespace {

constexpr size_t max_response_bytes = size_t{64} << 20;

/// The system's own, which knows its certificates. On Debian and Ubuntu, git brings the one built with
/// GnuTLS.
const SharedLibrary& libcurl() {
  static const SharedLibrary library({"libcurl.4.dylib", "libcurl-gnutls.so.4", "libcurl.so.4"},
                                     "to use GitHub's API, install libcurl");
  return library;
}

#define CURL_FUNCTION(name) libcurl().function<decltype(::curl_##name)>("curl_" #name)

size_t append_body(char* bytes, size_t /*one*/, size_t count, void* response) {
  std::string& body = static_cast<Response*>(response)->body;
  return body.append(bytes, count).size() <= max_response_bytes ? count : 0;
}

size_t add_header(char* bytes, size_t /*one*/, size_t count, void* response) {
  const std::string_view line(bytes, count);
  if (const size_t colon = line.find(':'); colon != std::string_view::npos) {
    static_cast<Response*>(response)->headers[lower(line.substr(0, colon))] = trim(line.substr(colon + 1));
  }
  return count;
}

int stop_if_interrupted(void* /*unused*/, curl_off_t /*a*/, curl_off_t /*b*/, curl_off_t /*c*/,
                        curl_off_t /*d*/) {
  return was_interrupted() ? 1 : 0;
}

}  // namespace

Origin Origin::of(const std::string& url) {
  // Only the plainest form counts, which every parser reads in the same way. The token goes by the answer.
  static const BytePattern plain(
      R"((?i)\A(https?)://([a-z0-9._-]+|\[[0-9a-f:]+\])(?::([1-9]\d{0,4}))?(?:[/?#]|\z))");
  const std::vector<Views> found = plain.all_groups(url);
  if (found.empty()) {
    return {};
  }
  const std::string scheme = lower(found[0][0]);
  const std::string_view port = found[0][2];
  return {scheme, lower(found[0][1]), std::string(!port.empty() ? port : scheme == "https" ? "443" : "80")};
}

Http::Http() : handle_(CURL_FUNCTION(easy_init)(), CURL_FUNCTION(easy_cleanup)) {}

Response Http::send(const Request& request, const Strings& headers, std::chrono::seconds timeout) {
  std::unique_ptr<curl_slist, void (*)(curl_slist*)> list(nullptr, CURL_FUNCTION(slist_free_all));
  for (const std::string& header : headers) {
    list.reset(CURL_FUNCTION(slist_append)(list.release(), header.c_str()));
  }
  Response response;
  const auto set = [this](CURLoption option, auto value) {
    CURL_FUNCTION(easy_setopt)(handle_.get(), option, value);
  };
  set(CURLOPT_URL, request.url.c_str());
  if (request.body.empty()) {
    set(CURLOPT_HTTPGET, 1L);
  } else {
    set(CURLOPT_POSTFIELDS, request.body.c_str());
  }
  set(CURLOPT_CUSTOMREQUEST, request.method.c_str());
  set(CURLOPT_HTTPHEADER, list.get());
  set(CURLOPT_ACCEPT_ENCODING, "");
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_TIMEOUT, static_cast<long>(timeout.count()));
  set(CURLOPT_WRITEFUNCTION, &append_body);
  set(CURLOPT_WRITEDATA, &response);
  set(CURLOPT_HEADERFUNCTION, &add_header);
  set(CURLOPT_HEADERDATA, &response);
  set(CURLOPT_XFERINFOFUNCTION, &stop_if_interrupted);
  set(CURLOPT_NOPROGRESS, 0L);
  if (Origin::of(request.url).is_loopback()) {
    // A proxy could read the token in an unencrypted request.
    set(CURLOPT_NOPROXY, "*");
  }
  const CURLcode code = CURL_FUNCTION(easy_perform)(handle_.get());
  throw_if_interrupted();
  if (code != CURLE_OK) {
    return {0,
            {},
            code == CURLE_WRITE_ERROR ? "the response is larger than 64 MiB"
                                      : CURL_FUNCTION(easy_strerror)(code)};
  }
  long status = 0;
  CURL_FUNCTION(easy_getinfo)(handle_.get(), CURLINFO_RESPONSE_CODE, &status);
  response.status = static_cast<int>(status);
  return response;
}

}  // namespace gatehouse::github
