package main

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
)

//go:embed belay.toml
var starterConfig string

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init",
		Short: "Write a commented belay.toml",
		Args:  needs(0, 0),
		RunE: func(*cobra.Command, []string) error {
			paths, err := a.options.Paths()
			if err != nil {
				return err
			}
			if err := createFile(paths.Config, starterConfig); errors.Is(err, fs.ErrExist) {
				return fmt.Errorf("%s is already there, and was left as it is", paths.Config)
			} else if err != nil {
				return err
			}
			a.out.Printf("Wrote %s\n", paths.Config)
			return nil
		},
	}
}

func createFile(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = f.WriteString(content)
	return errors.Join(err, f.Close())
}
