package shell

import (
	"io"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// maxValue bounds a variable that a loop doubles.
const maxValue = 64 << 10

// fields returns each list of arguments that words may expand to.
func (w *walker) fields(words []*syntax.Word) [][]string {
	var all [][]string
	for _, c := range w.choices(words...) {
		var args []string
		for _, word := range words {
			args = append(args, w.split(word, c)...)
		}
		all = append(all, args)
	}
	return all
}

func (w *walker) split(word *syntax.Word, c choice) (fields []string) {
	for field, err := range expand.FieldsSeq(w.config(c), c.settle(word)) {
		if err != nil || !w.spend(1+len(field)/100) {
			return []string{Unknown}
		}
		fields = append(fields, field)
	}
	return few(fields)
}

// literals returns each string that a word may expand to where it is not split.
func (w *walker) literals(word *syntax.Word, how func(*expand.Config, *syntax.Word) (string, error)) []string {
	if word == nil {
		return []string{""}
	}
	var all []string
	for _, c := range w.choices(word) {
		value, err := how(w.config(c), c.settle(word))
		if !w.spend(len(value)/100) || err != nil || len(value) > maxValue {
			value = Unknown
		}
		all = append(all, value)
	}
	return all
}

// choices walks the substitutions in words, and returns the values that their
// variables may have.
func (w *walker) choices(words ...*syntax.Word) []choice {
	names := []string{"HOME"}
	if len(w.vars["IFS"]) > 0 {
		names = append(names, "IFS")
	}
	for _, word := range words {
		w.substitute(word)
		syntax.Walk(word, func(n syntax.Node) bool {
			p, ok := n.(*syntax.ParamExp)
			// In ${URL:-default}, a variable that the line never sets is taken as unset.
			if ok && p.Param != nil && (!hasDefault(p) || len(w.vars[p.Param.Value]) > 0) {
				names = append(names, p.Param.Value)
			}
			_, isStmt := n.(*syntax.Stmt)
			return !isStmt
		})
	}
	slices.Sort(names)
	return w.vars.choices(slices.Compact(names))
}

func hasDefault(p *syntax.ParamExp) bool {
	return p.Exp != nil && (p.Exp.Op == syntax.DefaultUnset || p.Exp.Op == syntax.DefaultUnsetOrNull)
}

func (w *walker) config(c choice) *expand.Config {
	return &expand.Config{
		Env:       c,
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return "/dev/fd/63", nil },
		CmdSubst: func(out io.Writer, s *syntax.CmdSubst) error {
			_, err := io.WriteString(out, w.printed[s])
			return err
		},
	}
}

// settle replaces the parts of a word that would compute something from unknown
// text, since the result would pass for known.
func (c choice) settle(word *syntax.Word) *syntax.Word {
	return &syntax.Word{Parts: c.settleParts(word.Parts)}
}

func (c choice) settleParts(parts []syntax.WordPart) []syntax.WordPart {
	parts = slices.Clone(parts)
	for i, part := range parts {
		switch p := part.(type) {
		case *syntax.DblQuoted:
			parts[i] = &syntax.DblQuoted{Parts: c.settleParts(p.Parts)}
		case *syntax.ArithmExp:
			parts[i] = &syntax.Lit{Value: Unknown}
		case *syntax.ParamExp:
			if !c.knows(p) {
				parts[i] = &syntax.Lit{Value: Unknown}
			}
		}
	}
	return parts
}

func (c choice) knows(p *syntax.ParamExp) bool {
	if p.Param == nil || p.Excl {
		return false
	}
	if p.Index != nil {
		index, ok := p.Index.(*syntax.Word)
		if !ok || index.Lit() == "" || strings.Trim(index.Lit(), "@*0123456789") != "" {
			return false
		}
	}
	value := c[p.Param.Value]
	computes := p.Length || p.Slice != nil || p.Repl != nil || p.Exp != nil && !hasDefault(p) ||
		p.Index != nil && value.Kind != expand.Indexed
	return !computes || !strings.Contains(value.Str+strings.Join(value.List, ""), Unknown)
}

func (w *walker) assign(a *syntax.Assign) {
	switch {
	case a.Name == nil || a.Naked:
		w.substitute(a)
	case a.Index != nil:
		w.substitute(a)
		w.vars.set(a.Name.Value, Unknown)
	case a.Array != nil:
		w.assignArray(a)
	case a.Append:
		var values []string
		for _, tail := range w.literals(a.Value, expand.Literal) {
			for _, head := range w.vars.get(a.Name.Value) {
				values = append(values, head.Str[:min(len(head.Str), maxValue)]+tail)
			}
		}
		w.vars.set(a.Name.Value, values...)
	default:
		w.vars.set(a.Name.Value, w.literals(a.Value, expand.Literal)...)
	}
}

func (w *walker) assignArray(a *syntax.Assign) {
	var words []*syntax.Word
	for _, element := range a.Array.Elems {
		if element.Value != nil {
			words = append(words, element.Value)
		}
	}
	name, lists := a.Name.Value, w.fields(words)
	heads := []expand.Variable{{}}
	if a.Append && len(w.vars[name]) > 0 {
		heads = w.vars[name]
	}
	w.vars[name] = nil
	for _, head := range heads {
		for _, list := range lists {
			w.vars.add(name, array(few(slices.Concat(head.List, list))))
		}
	}
}
