package sqlite

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"sync/atomic"
	"time"
)

const (
	// lockWait is how long a call waits for a lock.
	lockWait = 5 * time.Second
	// briefLockWait replaces it once a wait has run out, until a call succeeds:
	// a check makes several calls, and should not wait in full for each.
	briefLockWait = 250 * time.Millisecond
	// maxPause is long enough that a crowd of waiting processes leaves the CPU to
	// the one that has the lock.
	maxPause = 200 * time.Millisecond
)

// A queue is the calls that take turns on one connection, which is opened when
// first needed.
type queue struct {
	path string
	mode mode
	// turn holds a token while the connection is in use. Unlike a mutex, a channel
	// lets a caller stop waiting.
	turn  chan struct{}
	stuck atomic.Bool

	conn   *conn
	file   os.FileInfo // what path named when conn was opened
	looked time.Time   // when it was last seen to name that still
}

func newQueue(path string, m mode) *queue {
	return &queue{path: path, mode: m, turn: make(chan struct{}, 1)}
}

// run calls f with the queue's connection, again and again while the database is
// locked. SQLite's own waiting skips some locks, such as those taken while a
// store is created.
func (s *Store) run(ctx context.Context, q *queue, f func(*conn) error) error {
	deadline := time.Now().Add(lockWait)
	if q.stuck.Load() {
		deadline = time.Now().Add(briefLockWait)
	}
	err := s.attempt(ctx, q, deadline, f)
	for pause := time.Millisecond; locked(err); pause = min(2*pause, maxPause) {
		if time.Now().After(deadline) {
			q.stuck.Store(true)
			break
		}
		if time.Sleep(rand.N(pause)); ctx.Err() != nil {
			err = fmt.Errorf("%w: %w", ctx.Err(), err)
			break
		}
		err = s.attempt(ctx, q, deadline, f)
	}
	if err == nil {
		q.stuck.Store(false)
		return nil
	}
	if ctx.Err() == nil && !locked(err) {
		s.reset()
	}
	return explain(s.path, err)
}

func (s *Store) attempt(ctx context.Context, q *queue, deadline time.Time, f func(*conn) error) error {
	if err := q.enter(ctx, deadline); err != nil {
		return err
	}
	defer func() { <-q.turn }()
	if s.closed.Load() {
		return errClosed
	}
	if err := q.connect(); err != nil {
		return err
	}
	return f(q.conn)
}

// reset drops the idle connections after a fault. A connection remembers that
// its files were read-only or damaged; a new one sees them as they are now.
func (s *Store) reset() {
	for _, q := range []*queue{s.writer, s.scanner, s.reader} {
		select {
		case q.turn <- struct{}{}:
			_ = q.disconnect() // the fault is already being reported
			<-q.turn
		default:
		}
	}
}

// enter waits for the caller's turn.
func (q *queue) enter(ctx context.Context, deadline time.Time) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case q.turn <- struct{}{}: // spares the usual case a timer
		return nil
	default:
	}
	select {
	case q.turn <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(time.Until(deadline)):
		return errBusy
	}
}

// connect makes sure that the queue is connected to the file now at its path.
func (q *queue) connect() error {
	if q.conn != nil && !q.moved() {
		return nil
	}
	if err := q.disconnect(); err != nil {
		return err
	}
	file, err := ensureFile(q.path)
	if err != nil {
		return err
	}
	q.conn, err = connect(q.path, q.mode)
	q.file, q.looked = file, time.Now()
	return err
}

// moved reports, within a second, that someone has removed or replaced the file.
// To go on with the old one would hide this process from all the others.
func (q *queue) moved() bool {
	if time.Since(q.looked) < time.Second {
		return false
	}
	q.looked = time.Now()
	file, err := os.Stat(q.path)
	return err != nil || !os.SameFile(file, q.file)
}

func (q *queue) disconnect() error {
	c := q.conn
	if c == nil {
		return nil
	}
	q.conn = nil
	return c.close()
}
