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
	// patience is how long a call waits for a lock.
	patience = 5 * time.Second
	// briefPatience replaces it once a wait has run out, until a call succeeds:
	// a check makes several calls, and should not wait in full for each.
	briefPatience = 250 * time.Millisecond
	// maxPause is long enough that a crowd of waiting processes leaves the CPU to
	// the one that has the lock.
	maxPause = 200 * time.Millisecond
)

// A lane is one connection, opened when first needed, and the queue for it.
type lane struct {
	path string
	mode mode
	// turn holds a token while the lane is in use. Unlike a mutex, a channel
	// lets a caller stop waiting.
	turn  chan struct{}
	stuck atomic.Bool

	conn   *conn
	file   os.FileInfo // what path named when conn was opened
	looked time.Time   // when it was last seen to name that still
}

func newLane(path string, m mode) *lane {
	return &lane{path: path, mode: m, turn: make(chan struct{}, 1)}
}

// run calls f with the lane's connection, again and again while the database is
// locked. SQLite's own waiting skips some locks, such as those taken while a
// store is created.
func (s *Store) run(ctx context.Context, l *lane, f func(*conn) error) error {
	deadline := time.Now().Add(patience)
	if l.stuck.Load() {
		deadline = time.Now().Add(briefPatience)
	}
	err := s.attempt(ctx, l, deadline, f)
	for pause := time.Millisecond; locked(err); pause = min(2*pause, maxPause) {
		if time.Now().After(deadline) {
			l.stuck.Store(true)
			break
		}
		if time.Sleep(rand.N(pause)); ctx.Err() != nil {
			err = fmt.Errorf("%w: %w", ctx.Err(), err)
			break
		}
		err = s.attempt(ctx, l, deadline, f)
	}
	if err == nil {
		l.stuck.Store(false)
		return nil
	}
	if ctx.Err() == nil && !locked(err) {
		s.reset()
	}
	return explain(s.path, err)
}

func (s *Store) attempt(ctx context.Context, l *lane, deadline time.Time, f func(*conn) error) error {
	if err := l.enter(ctx, deadline); err != nil {
		return err
	}
	defer func() { <-l.turn }()
	if s.closed.Load() {
		return errClosed
	}
	if err := l.connect(); err != nil {
		return err
	}
	return f(l.conn)
}

// reset drops the idle connections after a fault. A connection remembers that
// its files were read-only or damaged; a new one sees them as they are now.
func (s *Store) reset() {
	for _, l := range []*lane{s.writer, s.scanner, s.reader} {
		select {
		case l.turn <- struct{}{}:
			_ = l.disconnect() // the fault is already being reported
			<-l.turn
		default:
		}
	}
}

// enter waits for the lane to be free, and takes it.
func (l *lane) enter(ctx context.Context, deadline time.Time) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case l.turn <- struct{}{}: // spares the usual case a timer
		return nil
	default:
	}
	select {
	case l.turn <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(time.Until(deadline)):
		return errBusy
	}
}

// connect makes sure that the lane is connected to the file now at its path.
func (l *lane) connect() error {
	if l.conn != nil && !l.moved() {
		return nil
	}
	if err := l.disconnect(); err != nil {
		return err
	}
	file, err := ensureFile(l.path)
	if err != nil {
		return err
	}
	l.conn, err = connect(l.path, l.mode)
	l.file, l.looked = file, time.Now()
	return err
}

// moved reports, within a second, that someone has removed or replaced the file.
// To go on with the old one would hide this process from all the others.
func (l *lane) moved() bool {
	if time.Since(l.looked) < time.Second {
		return false
	}
	l.looked = time.Now()
	file, err := os.Stat(l.path)
	return err != nil || !os.SameFile(file, l.file)
}

func (l *lane) disconnect() error {
	c := l.conn
	if c == nil {
		return nil
	}
	l.conn = nil
	return c.close()
}
