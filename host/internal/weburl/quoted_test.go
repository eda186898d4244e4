package weburl

import "testing"

func TestMaskIn(t *testing.T) {
	for _, tt := range []struct{ url, text, want string }{
		{"https://a.test/docs?page=2", "page 2 of a.test", "page 2 of a.test"},
		{"https://deploy:Hunter2!@a.test/", "the password hunter2! of Deploy", "the password REDACTED of REDACTED"},
		{"https://a.test/?token=s3cr%2Ft+x", `saw s3cr%2ft+x, "S3CR/T X" and s3cr/t+x`, `saw REDACTED, "REDACTED" and REDACTED`},
		{"https://a.test/#access_token=abcdef123456", "xabcdef123456x", "xREDACTEDx"},
		{"https://a.test/?pw=a", "a bad address at a.test has pw=a", "a bad address at a.test has pw=REDACTED"},
		{"https://a.test/?pw=word", "a password, word for word's sake", "a password, REDACTED for REDACTED's sake"},
	} {
		u, err := Parse(tt.url)
		if err != nil {
			t.Fatal(err)
		}
		if got := u.MaskIn(tt.text); got != tt.want {
			t.Errorf("MaskIn(%q) of %s = %q, want %q", tt.text, tt.url, got, tt.want)
		}
	}
}
