package plugins

import (
	"errors"
	"fmt"

	"github.com/belay/belay/sdk/abi"
)

// ErrClosed ends every call to a [Module] that is closed.
var ErrClosed = errors.New("the module is closed")

// A Fault reports that a module broke a limit or a rule of the protocol.
type Fault struct {
	// Cause is in this package's own words, with no text from the module, so
	// that it is fit to show to a model.
	Cause string
	// Detail is for a person. It may quote the module.
	Detail string
}

func (f *Fault) Error() string {
	if f.Detail == "" {
		return f.Cause
	}
	return f.Cause + ": " + f.Detail
}

func faultf(format string, args ...any) *Fault {
	return &Fault{Cause: fmt.Sprintf(format, args...)}
}

func invalidReply(err error) *Fault {
	return &Fault{Cause: "the module's reply is not valid", Detail: clip(err.Error(), maxTextBytes)}
}

// An ExchangeError reports that a vendor answered with a status that is neither
// 2xx nor one that the request expected.
type ExchangeError struct {
	Status int
	// Explanation is what the module made of the response. It may be nil.
	Explanation *abi.Error
}

func (e *ExchangeError) Error() string {
	if e.Explanation == nil {
		return fmt.Sprintf("the vendor answered HTTP %d", e.Status)
	}
	return fmt.Sprintf("the vendor answered HTTP %d: %s", e.Status, e.Explanation.Message)
}

// Unwrap returns the Explanation, if there is one.
func (e *ExchangeError) Unwrap() error {
	if e.Explanation == nil {
		return nil
	}
	return e.Explanation
}
