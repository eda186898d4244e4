// Command rates measures the two offline authorities on data that they were not
// made from, and prints the tables of docs/offline-authorities.md. From the root
// of the repository:
//
//	go run ./host/internal/cmd/rates
//
// It asks the bundled modules themselves, about URLs parsed by the host's parser.
package main

import (
	"flag"
	"fmt"
	"log"
	"slices"
	"strings"

	"github.com/belay/belay/internal/urldata"
	"github.com/belay/belay/sdk/abi"
)

func main() {
	dir := flag.String("data", urldata.Dir, "`folder` of the evaluation data")
	flag.Parse()
	log.SetFlags(0)
	if err := run(*dir); err != nil {
		log.Fatal(err)
	}
}

func run(dir string) error {
	data, err := urldata.Load(dir)
	if err != nil {
		return err
	}
	var levels []column
	for _, level := range []string{"low", "medium", "high", "highest"} {
		levels = append(levels, column{"`" + level + "`", abi.Object(map[string]abi.JSON{"sensitivity": abi.Quote(level)})})
	}
	if err := printTable("heuristics", levels, heuristicsMeasures(data)); err != nil {
		return err
	}
	fmt.Println()
	return printTable("pagetype", []column{{"Restricted", "{}"}}, pagetypeMeasures(data))
}

// A column is one choice of settings.
type column struct {
	title    string
	settings abi.JSON
}

func printTable(name string, columns []column, measures []measure) error {
	module := load(name)
	defer module.Close()
	titles := []string{"`" + name + "`", "URLs"}
	for _, c := range columns {
		titles = append(titles, c.title)
	}
	printRow(titles)
	printRow(slices.Repeat([]string{"---"}, len(titles)))
	for _, m := range measures {
		cells := []string{m.name, fmt.Sprint(len(m.rows))}
		for _, c := range columns {
			percent, err := flagged(module, c.settings, m.rows)
			if err != nil {
				return err
			}
			cells = append(cells, fmt.Sprintf("%.2f%%", percent))
		}
		printRow(cells)
	}
	return nil
}

func printRow(cells []string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }
