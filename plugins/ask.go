package plugins

import (
	"context"
	"fmt"

	"github.com/belay/belay/sdk/abi"
)

// A Sender makes one request for a module. It appends the path to the endpoint,
// adds the key, follows no redirect, and reads no more of the body than
// [Limits].ResponseBytes allows. An error means that there was no response.
type Sender func(context.Context, abi.Request) (abi.Response, error)

// Ask holds one conversation: it sends message, makes the requests that the
// module asks for through send, and returns the validated reply that answers
// message.Op. No instance is held while send runs. A nil send allows no requests.
//
// The error is an [*abi.Error] if the module gave one, an [*ExchangeError] if
// the vendor failed, and a [*Fault] if the module misbehaved. Otherwise it wraps
// the error of send, of ctx or of [Module.Load].
func (m *Module) Ask(ctx context.Context, message abi.Message, send Sender) (abi.Reply, error) {
	message.ABI = abi.Version
	requests := 0
	for round := 1; ; round++ {
		reply, err := m.turn(ctx, &message)
		switch {
		case err != nil:
			return abi.Reply{}, err
		case reply.Error != nil:
			return abi.Reply{}, reply.Error
		case len(reply.Requests) == 0:
			return reply, nil
		}
		requests += len(reply.Requests)
		switch limits := &m.options.Limits; {
		case send == nil:
			return abi.Reply{}, faultf("the module asked for the network, but has no endpoint")
		case round > limits.Rounds:
			return abi.Reply{}, faultf("the module asked for over %d rounds of requests", limits.Rounds)
		case requests > limits.Requests:
			return abi.Reply{}, faultf("the module asked for over %d requests", limits.Requests)
		}
		message.State = reply.State
		if err := m.exchange(ctx, &message, reply.Requests, send); err != nil {
			return abi.Reply{}, err
		}
	}
}

// turn sends one message and validates the reply.
func (m *Module) turn(ctx context.Context, message *abi.Message) (reply abi.Reply, err error) {
	err = m.call(ctx, message.AppendJSON, func(line []byte) error {
		reply, err = parseReply(line, message.Op)
		return err
	})
	return reply, err
}

// exchange makes one round of requests, and puts the responses in message.
func (m *Module) exchange(ctx context.Context, message *abi.Message, requests []abi.Request, send Sender) error {
	if err := m.vet(ctx, message.Settings, requests); err != nil {
		return err
	}
	message.Responses = nil
	for _, request := range requests {
		response, err := send(ctx, request)
		if err != nil {
			return fmt.Errorf("no response from the vendor: %w", err)
		}
		if limit := m.options.Limits.ResponseBytes; len(response.Body)+len(response.Binary) > limit {
			return faultf("the vendor's response is over %d bytes", limit)
		}
		message.Responses = append(message.Responses, response)
		if !request.Expects(response.Status) {
			return m.explainFailure(ctx, message, len(requests))
		}
	}
	return nil
}

// vet checks a whole round before any of it is sent.
func (m *Module) vet(ctx context.Context, settings abi.JSON, requests []abi.Request) error {
	info, err := m.Describe(ctx, settings)
	if err != nil {
		return err
	}
	if info.Remote == nil {
		return faultf("the module asked for the network, but describes itself as offline")
	}
	for i := range requests {
		if err := validateRequest(&requests[i], info.Remote.KeyHeader); err != nil {
			return &Fault{Cause: "the module asked for a request that is not allowed", Detail: err.Error()}
		}
	}
	return nil
}

// explainFailure shows the module a failed exchange, and takes nothing from its
// reply but an error. The rest of the round is not sent to a failing vendor:
// those requests get the same response.
func (m *Module) explainFailure(ctx context.Context, message *abi.Message, requests int) error {
	failed := message.Responses[len(message.Responses)-1]
	for len(message.Responses) < requests {
		message.Responses = append(message.Responses, failed)
	}
	failure := &ExchangeError{Status: failed.Status}
	if reply, err := m.turn(ctx, message); err == nil {
		failure.Explanation = reply.Error
	}
	return failure
}
