package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/belay/belay/host"
)

// verify lists the links in an answer that its run never opened.
func (a *app) verify(ctx context.Context, log guard, f host.LogFilter, file string, asJSON bool) error {
	if f.Run == "" {
		return errors.New("--verify needs --run: the run that wrote the answer")
	}
	answer, err := readAnswer(file)
	if err != nil {
		return err
	}
	if err := requireEvents(ctx, log, f.Run); err != nil {
		return err
	}
	citations, err := host.Citations(answer, log.Log(ctx, f))
	if err != nil {
		return err
	}
	unopened := 0
	for _, c := range citations {
		if !c.Opened {
			unopened++
		}
		if asJSON {
			a.out.JSON(c)
		} else if !c.Opened {
			a.out.Printf("never opened  %s\n", c.URL)
		}
	}
	if !asJSON {
		a.out.Printf("Run %s opened %d of %s in the answer.\n", f.Run, len(citations)-unopened, countLinks(len(citations)))
	}
	if unopened > 0 {
		return exitBlock
	}
	return nil
}

func readAnswer(file string) (string, error) {
	if file == "-" {
		return readText(os.Stdin)
	}
	f, err := os.Open(file)
	if err != nil {
		return "", err
	}
	defer f.Close()
	return readText(f)
}

// requireEvents keeps a mistyped run from passing for one that opened nothing.
func requireEvents(ctx context.Context, log guard, run string) error {
	for _, err := range log.Log(ctx, host.LogFilter{Run: run}) {
		return err
	}
	return fmt.Errorf("the log has nothing for run %q; see belay log for the runs", run)
}
