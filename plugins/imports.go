package plugins

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/belay/belay/plugins/internal/meter"
)

// wasiFunction returns the implementation of a function of WASI preview 1, or
// nil, and its parameters: i for an i32 and I for an i64.
func wasiFunction(name string) (handle func(syscall) errno, params string) {
	switch name {
	case "fd_read":
		return syscall.fdRead, "iiii"
	case "fd_write":
		return syscall.fdWrite, "iiii"
	case "fd_fdstat_get":
		return fdStat(24), "ii"
	case "fd_filestat_get":
		return fdStat(64), "ii"
	case "fd_prestat_get":
		return always(errnoBadFile), "ii" // how a guest learns that it has no folders
	case "args_sizes_get", "environ_sizes_get":
		return syscall.emptyList, "ii"
	case "args_get", "environ_get":
		return always(errnoOK), "ii"
	case "clock_time_get":
		return syscall.clockTime, "iIi"
	case "clock_res_get":
		return syscall.clockResolution, "ii"
	case "random_get":
		return syscall.random, "ii"
	case "poll_oneoff":
		return syscall.poll, "iiii"
	case "sched_yield":
		return always(errnoOK), ""
	case "proc_exit":
		return syscall.exit, "i"
	}
	for entry := range strings.FieldsSeq(unsupportedWASI) {
		if params, ok := strings.CutPrefix(entry, name+":"); ok {
			return always(errnoUnsupported), params
		}
	}
	return nil, ""
}

// unsupportedWASI is the rest of preview 1. Standard libraries import these
// whether or not a guest uses them, so they link, and always fail.
const unsupportedWASI = `
	fd_advise:iIIi fd_allocate:iII fd_close:i fd_datasync:i fd_fdstat_set_flags:ii
	fd_fdstat_set_rights:iII fd_filestat_set_size:iI fd_filestat_set_times:iIIi
	fd_pread:iiiIi fd_prestat_dir_name:iii fd_pwrite:iiiIi fd_readdir:iiiIi
	fd_renumber:ii fd_seek:iIii fd_sync:i fd_tell:ii
	path_create_directory:iii path_filestat_get:iiiii path_filestat_set_times:iiiiIIi
	path_link:iiiiiii path_open:iiiiiIIii path_readlink:iiiiii path_remove_directory:iii
	path_rename:iiiiii path_symlink:iiiii path_unlink_file:iii proc_raise:i
	sock_accept:iii sock_recv:iiiiii sock_send:iiiii sock_shutdown:ii`

// link provides a metered module's imports. It defines only the WASI functions
// that the module names, since each costs a little compiling in every process.
func link(runtime wazero.Runtime, compiled wazero.CompiledModule) error {
	wasi := runtime.NewHostModuleBuilder(meter.WASI)
	for _, function := range compiled.ImportedFunctions() {
		if module, name, _ := function.Import(); module == meter.WASI {
			if err := defineWASI(wasi, name, function); err != nil {
				return err
			}
		}
	}
	if _, err := wasi.Instantiate(context.Background()); err != nil {
		return err
	}
	host, i32 := runtime.NewHostModuleBuilder(meter.Host), valueTypes("i")
	host.NewFunctionBuilder().WithGoFunction(api.GoFunc(tick), i32, i32).Export(meter.Tick)
	host.NewFunctionBuilder().WithGoFunction(api.GoFunc(tableFull), nil, nil).Export(meter.TableFull)
	_, err := host.Instantiate(context.Background())
	return err
}

func defineWASI(wasi wazero.HostModuleBuilder, name string, imported api.FunctionDefinition) error {
	handle, letters := wasiFunction(name)
	if handle == nil {
		return fmt.Errorf("it imports %.80q, which is not a function of WASI preview 1", name)
	}
	params, results := valueTypes(letters), valueTypes("i")
	if name == "proc_exit" {
		results = nil
	}
	if !slices.Equal(imported.ParamTypes(), params) || !slices.Equal(imported.ResultTypes(), results) {
		return fmt.Errorf("it imports %s with a signature that is not WASI's", name)
	}
	wasi.NewFunctionBuilder().WithGoModuleFunction(hostFunction(handle), params, results).Export(name)
	return nil
}

// tick is where a busy guest returns to Go: its deadline is checked, and the
// scheduler and the garbage collector get their turn.
func tick(ctx context.Context, stack []uint64) {
	const instructionsPerTick = 1 << 20
	in := instanceOf(ctx)
	if api.DecodeI32(stack[0]) < 0 {
		in.stop(faultf("the module's calls nested over %d deep", in.limits.CallDepth))
	}
	in.checkTime()
	stack[0] = instructionsPerTick
}

func tableFull(ctx context.Context, _ []uint64) {
	in := instanceOf(ctx)
	in.stop(faultf("the module grew a table past its limit (at most %d entries)", in.limits.TableEntries))
}

func valueTypes(letters string) []api.ValueType {
	types := make([]api.ValueType, len(letters))
	for i, letter := range letters {
		types[i] = api.ValueTypeI32
		if letter == 'I' {
			types[i] = api.ValueTypeI64
		}
	}
	return types
}
