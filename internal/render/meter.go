package render

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"text/template/parse"
)

// Limits on the templates of one battery, built in or not. They are counted
// and not timed, so a battery passes or fails the same way on every machine.
const (
	MaxActions = 20000    // in one template
	MaxSteps   = 1000000  // parts of a template that are evaluated
	MaxWork    = 32 << 20 // bytes that are written, or handed to functions and back
)

// callSteps is what a call of a template costs, which bounds the depth of a recursion and so its stack.
const callSteps = 100

const tickName = "_tick"

var errLimit = errors.New("the battery's templates are over a limit")

// meter counts the work of a battery's templates.
type meter struct {
	steps, work int
	largest     int // the longest text that a template can hold, which a comparison may have to read
}

func (m *meter) tick(steps int) (string, error) {
	m.steps += steps * (1 + m.largest>>14)
	if m.steps > MaxSteps {
		return "", fmt.Errorf("%w: more than %d steps; look for a long range or an endless recursion", errLimit, MaxSteps)
	}
	return "", nil
}

func (m *meter) spend(bytes int) error {
	m.work += bytes
	if m.work > MaxWork || bytes < 0 {
		return fmt.Errorf("%w: more than %d MiB of text; look for a value that keeps growing", errLimit, MaxWork>>20)
	}
	return nil
}

// instrument binds the functions that a node names, makes each round of each of
// its loops pay, and returns the node's size.
func (s *scope) instrument(tree *parse.Tree, node parse.Node) (size int, err error) {
	var children []parse.Node
	branch := func(b *parse.BranchNode) { children = []parse.Node{b.Pipe, b.List, b.ElseList} }
	switch node := node.(type) {
	case *parse.IdentifierNode:
		return 1, s.bind(tree, node)
	case *parse.ListNode:
		if node != nil {
			children = node.Nodes
		}
	case *parse.PipeNode:
		for i := 0; node != nil && i < len(node.Cmds); i++ {
			children = append(children, node.Cmds[i].Args...)
		}
	case *parse.ActionNode:
		children = []parse.Node{node.Pipe}
	case *parse.ChainNode:
		children = []parse.Node{node.Node}
	case *parse.TemplateNode:
		children = []parse.Node{node.Pipe}
	case *parse.IfNode:
		branch(&node.BranchNode)
	case *parse.WithNode:
		branch(&node.BranchNode)
	case *parse.RangeNode:
		branch(&node.BranchNode)
		defer func() { charge(node.List, size) }()
	}
	for _, child := range children {
		n, err := s.instrument(tree, child)
		size += n
		if err != nil {
			return size, err
		}
	}
	return size + 1, nil
}

// charge makes a list of nodes start by paying so many steps.
func charge(list *parse.ListNode, steps int) {
	amount := &parse.NumberNode{NodeType: parse.NodeNumber, Pos: list.Pos, IsInt: true, Int64: int64(steps), Text: strconv.Itoa(steps)}
	call := &parse.CommandNode{
		NodeType: parse.NodeCommand,
		Pos:      list.Pos,
		Args:     []parse.Node{parse.NewIdentifier(tickName).SetPos(list.Pos), amount},
	}
	pipe := &parse.PipeNode{NodeType: parse.NodePipe, Pos: list.Pos, Cmds: []*parse.CommandNode{call}}
	list.Nodes = append([]parse.Node{&parse.ActionNode{NodeType: parse.NodeAction, Pos: list.Pos, Pipe: pipe}}, list.Nodes...)
}

// metered returns a function that pays, before it runs, for the most that it can make.
func (m *meter) metered(name string, function any) any {
	f := reflect.ValueOf(function)
	return reflect.MakeFunc(f.Type(), func(args []reflect.Value) []reflect.Value {
		size := 0
		for _, arg := range args {
			size += sizeOf(arg, MaxWork-m.work, 0)
		}
		// text/template turns a panic in a function into the template's error.
		if err := m.spend(growth(name, args, size)); err != nil {
			panic(err)
		}
		call := f.Call
		if f.Type().IsVariadic() {
			call = f.CallSlice
		}
		results := call(args)
		if results[0].Kind() == reflect.String {
			m.largest = max(m.largest, results[0].Len())
		}
		return results
	}).Interface()
}

// sizeOf returns about how long v is when printed. It gives up past most,
// since a list that holds another twice over doubles in size at no cost.
func sizeOf(v reflect.Value, most, depth int) int {
	size := 8 + depth // toPrettyJson indents by the depth
	switch v.Kind() {
	case reflect.String:
		size += v.Len()
	case reflect.Interface:
		size = sizeOf(v.Elem(), most, depth)
	case reflect.Slice:
		for i := 0; i < v.Len() && size <= most; i++ {
			size += sizeOf(v.Index(i), most-size, depth+1)
		}
	case reflect.Map:
		for items := v.MapRange(); size <= most && items.Next(); {
			size += sizeOf(items.Key(), most-size, depth) + sizeOf(items.Value(), most-size, depth+1)
		}
	case reflect.Struct:
		for _, field := range v.Fields() {
			size += sizeOf(field, most-size, depth+1)
		}
	}
	return size
}

// growth returns the most that a function can make, or do, with arguments of this size.
func growth(name string, args []reflect.Value, size int) int {
	if size > MaxWork {
		return size
	}
	length := func(i int) int {
		if v := reflect.Indirect(args[i]); v.Kind() == reflect.Interface && v.Elem().Kind() == reflect.Slice {
			return v.Elem().Len()
		}
		return 1
	}
	switch name {
	case "indent", "nindent":
		return size + int(min(max(args[0].Int(), 0), MaxWork+1))*(2+strings.Count(args[1].String(), "\n"))
	case "replace":
		return size + args[1].Len()*strings.Count(args[2].String(), args[0].String())
	case "join":
		return size + args[0].Len()*length(1)
	case "splitList":
		return size + 16*strings.Count(args[1].String(), args[0].String())
	case "uniq", "without":
		return size * length(0)
	case "trimAll":
		return size + args[0].Len()*args[1].Len()/16
	case "printf":
		return size + formatGrowth(args[0].String(), size)
	case "toJson", "toRawJson", "toPrettyJson", "quote", "html", "js", "urlquery":
		return 6 * size
	}
	return size
}

// formatGrowth adds up a format's widths, and counts each verb as all the arguments, which [n] lets it repeat.
func formatGrowth(format string, size int) (growth int) {
	verbs := strings.Split(format, "%")[1:]
	for _, verb := range verbs {
		flags := verb[:len(verb)-len(strings.TrimLeft(verb, "+-# .*[]0123456789"))]
		growth += 8 * size
		if strings.Contains(flags, "*") || strings.HasPrefix(verb[len(flags):], "p") {
			return MaxWork + 1 // a width from an argument, or an address
		}
		for digits := range strings.FieldsFuncSeq(flags, func(r rune) bool { return r < '0' || r > '9' }) {
			width, _ := strconv.Atoi(digits) // too large a number gives the largest
			growth += min(width, MaxWork) * (1 + size/8)
		}
		if growth > MaxWork {
			break
		}
	}
	return growth
}
