package fakevendor

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// VirusTotal is the URL report call of VirusTotal v3. It takes no submissions.
type VirusTotal struct {
	Fake
	key   string
	scans map[string]Scan
}

// A Scan is the opinion of ninety engines. The rest found the URL harmless.
type Scan struct {
	Malicious, Suspicious int
	Date                  time.Time
}

// NewVirusTotal returns a service that accepts key and has seen no URL.
func NewVirusTotal(key string) *VirusTotal {
	v := &VirusTotal{key: key, scans: map[string]Scan{}}
	v.answer = v.report
	return v
}

// Set records the latest scan of url.
func (v *VirusTotal) Set(url string, scan Scan) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.scans[url] = scan
}

func (v *VirusTotal) report(r *http.Request) Reply {
	id, isReport := strings.CutPrefix(r.URL.Path, "/api/v3/urls/")
	url, err := base64.RawURLEncoding.DecodeString(id)
	scan, seen := v.scans[string(url)]
	switch key := r.Header.Get("X-Apikey"); {
	case key == "":
		return VirusTotalError(http.StatusUnauthorized, "AuthenticationRequiredError")
	case key != v.key:
		return VirusTotalError(http.StatusUnauthorized, "WrongCredentialsError")
	case r.Method != http.MethodGet || !isReport:
		return VirusTotalError(http.StatusForbidden, "ForbiddenError")
	case err != nil:
		return VirusTotalError(http.StatusBadRequest, "InvalidArgumentError")
	case !seen:
		return VirusTotalError(http.StatusNotFound, "NotFoundError")
	}
	return jsonReply(http.StatusOK, object{"data": object{
		"type": "url", "id": fmt.Sprintf("%x", sha256.Sum256(url)),
		"attributes": object{
			"url": string(url), "last_final_url": string(url), "last_analysis_date": scan.Date.Unix(),
			"last_analysis_stats": object{
				"malicious": scan.Malicious, "suspicious": scan.Suspicious,
				"harmless": 90 - scan.Malicious - scan.Suspicious, "undetected": 0, "timeout": 0,
			},
		},
	}})
}

// VirusTotalError is an error of the service, such as 429 QuotaExceededError.
func VirusTotalError(status int, code string) Reply {
	return jsonReply(status, object{"error": object{"code": code, "message": http.StatusText(status)}})
}
