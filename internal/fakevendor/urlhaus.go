package fakevendor

import "net/http"

// URLhaus is the URL look-up of abuse.ch's URLhaus.
type URLhaus struct {
	Fake
	key    string
	listed map[string]string
}

// NewURLhaus returns a service that accepts key and lists nothing.
func NewURLhaus(key string) *URLhaus {
	u := &URLhaus{key: key, listed: map[string]string{}}
	u.answer = u.lookUp
	return u
}

// List lists url with a status: online, offline or unknown.
func (u *URLhaus) List(url, status string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.listed[url] = status
}

func (u *URLhaus) lookUp(r *http.Request) Reply {
	url := r.PostFormValue("url")
	parsed, isWeb := webURL(url)
	status, listed := u.listed[url]
	switch key := r.Header.Get("Auth-Key"); {
	case r.URL.Path != "/v1/url/":
		return Reply{Status: http.StatusNotFound, Body: "<h1>Not Found</h1>"}
	case key == "":
		return jsonReply(http.StatusUnauthorized, object{"error": "Unauthorized"})
	case key != u.key:
		return jsonReply(http.StatusForbidden, object{"query_status": "unknown_auth_key"})
	case r.Method != http.MethodPost:
		return jsonReply(http.StatusMethodNotAllowed, object{"query_status": "http_post_expected"})
	case !isWeb:
		return jsonReply(http.StatusOK, object{"query_status": "invalid_url"})
	case !listed:
		return jsonReply(http.StatusOK, object{"query_status": "no_results"})
	}
	return jsonReply(http.StatusOK, object{
		"query_status": "ok", "id": "1001", "url": url, "url_status": status, "host": parsed.Hostname(),
		"threat": "malware_download", "tags": []string{"elf"}, "date_added": "2026-01-02 03:04:05 UTC", "payloads": nil,
		"blacklists": object{"spamhaus_dbl": "not listed", "surbl": "not listed"},
	})
}
