package api

import "testing"

func FuzzLogQuery(f *testing.F) {
	f.Add("run=a%26b&agent=c&host=example.com&outcome=ask&after=7&newest_first=true&limit=3")
	f.Add("since=2026-12-24T18:00:00.5%2B01:00&until=2026-12-25T00:00:00Z")
	f.Fuzz(func(t *testing.T, query string) {
		filter, _, err := parseLogQuery(query)
		if err != nil {
			return
		}
		again, _, err := parseLogQuery(LogQuery(filter))
		if err != nil || !again.Since.Equal(filter.Since) || !again.Until.Equal(filter.Until) {
			t.Fatalf("%+v came back as %+v, %v", filter, again, err)
		}
		if again.Since, again.Until = filter.Since, filter.Until; again != filter {
			t.Errorf("%+v came back as %+v", filter, again)
		}
	})
}
