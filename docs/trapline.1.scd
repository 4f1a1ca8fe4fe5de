trapline(1)

# NAME

trapline - trace, profile and inject faults into system calls

# SYNOPSIS

*trapline* [_OPTION_...] _COMMAND_ [_ARGUMENT_...]++
*trapline* [_OPTION_...] *-p* _PID_++
*trapline* [_OPTION_...] *--load*=_FILE_++
*trapline* [_OPTION_...] *--compare* _BEFORE_ _AFTER_

# DESCRIPTION

trapline shows, counts or tampers with the system calls of a command and of all
its threads and children. It takes the options of *strace*(1) and prints the same
text, but records most calls inside the traced process instead of stopping it.
It needs no root, and works on static, Go and 32-bit programs.

The trace goes to standard error, a line for each call, signal and exit. While
more than one task (a process or thread) lives, a line starts with its id. A
call that another task's line interrupts is shown in two parts:

```
[pid  8209] wait4(-1 <unfinished ...>
[pid  8210] exit_group(0)               = ?
[pid  8210] +++ exited with 0 +++
<... wait4 resumed>, NULL, 0, NULL)     = 8210
```

Pages such as _faults.md_ are installed in _share/doc/trapline_, under _/usr_ or
_/usr/local_.

# EXAMPLES

Show the files that a program fails to find:

	trapline -Z -e trace=%file ./app

Show who syncs, and for how long:

	trapline -Tk -e trace=fsync -o log ./app

Count a running process's calls, until Ctrl-C:

	trapline -c -p 1234

Say why a program is slow:

	trapline --profile ./app

Fail a test if it reads one file more than 20 times:

	trapline --budget='read<=20' -P data.db ./app

Fill the disk at the third write:

	trapline -e inject=write:error=ENOSPC:when=3 sort -o out in

Fail each I/O call in turn, and report the failures that go unnoticed:

	trapline --sweep sort -o out in

Record a run, and make a web page of it later:

	trapline -k --save=run.trapline ./app++
trapline --load=run.trapline --export=html:run.html

# OPTIONS

Options end at the command. Short ones cluster, as in *-fTtt*, and a long one may
be cut to any unique prefix. Only the long form takes an argument that is shown
in brackets.

A _TIME_ is a number with *s*, *ms*, *us* or *ns*; a bare number means microseconds. A
_UNIT_ is one of those four, and *us* by default. A _SET_ is *all*, *none* or a list with
commas, and a leading *!* inverts it. Giving a set again replaces it.

## What to trace

*-p*, *--attach*=_PID_
	Attach to a running process, which runs on when trapline ends. Repeat the
	option, or separate pids by commas or white space.

*-f*, *-F*, *--follow-forks*
	Follow threads and children, which is the default, and show pids as
	*strace -f* does: with *-o*, every line starts with a bare pid.

*--no-follow*
	Trace only the first task.

*-E*, *--env*=_VAR_[=_VALUE_]
	Set a variable for the command, or without a value remove it.

*-u*, *--user*=_USER_
	As root, run the command as _USER_ with its groups, or as _UID_:_GID_ with none.

*--argv0*=_NAME_
	Give the command another argv[0].

*-b*, *--detach-on*=*execve*
	Detach from a task when it executes another program.

*--syscall-limit*=_N_
	Detach after _N_ calls have passed every filter.

*--kill-on-exit*
	Kill the traced tasks if the tracer dies. Not with *-p*.

*-D*, *--daemonize*[=_MODE_]
	Keep the command the caller's child. The tracer is its *grandchild* (*-D*), in
	its own *pgroup* (*-DD*) or in its own *session* (*-DDD*).

*-I*, *--interruptible*=_LEVEL_
	At *1* (*anywhere*) or *2* (*waiting*, the default), Ctrl-C ends tracing. At *3*
	(*never*, the default for a command with *-o*), tracing lasts while the command
	does. At *4* (*never_tstp*, the default with *-D*), Ctrl-Z does not stop the tracer
	either.

## Choosing calls

These apply to the trace, summaries, saved traces and exports alike. Of *-P*,
*--path-glob* and *--trace-fds*, a call need match only one. With *--status*, *--errno*
or *--slower-than* a call is shown whole when it ends, so lines are in order of
return.

*-e* [_NAME_=]_VALUE_
	The same as *--*_NAME_=_VALUE_ for *trace* (the default), *trace-fds*, *signal*, *status*,
	*quiet*, *abbrev*, *verbose*, *raw*, *read*, *write*, *decode-fds*, *decode-pids*, *namespace*,
	*inject*, *fault* and *kvm*. strace's shorter names for these work too.

*--trace*=_SET_
	Keep these calls, given by name, number, class or */*_REGEX_. A *?* in front
	excuses an unknown name, and *@64*, *@32* or *@x32* behind picks an ABI.

	The classes are *%file* (calls that take a path), *%desc* (descriptors),
	*%process*, *%network* or *%net*, *%signal*, *%ipc*, *%memory*, *%creds*, *%clock*, *%pure*
	(no arguments, and never fail), *%stat*, *%lstat*, *%fstat*, *%%stat* (all three),
	*%statfs*, *%fstatfs* and *%%statfs*.

*-P*, *--trace-path*=_PATH_
	Keep calls with a path argument that is _PATH_ or its real path, or with a
	descriptor that is open on it. Repeatable.

*--path-glob*=_PATTERN_
	Keep calls whose path, made absolute, or descriptor matches. \* crosses
	slashes, and a relative pattern may start at any directory: '\*.db',
	'cache/\*'. Repeatable.

*--trace-fds*=_SET_
	Keep calls on these descriptors.

*--status*=_SET_
	Keep calls that were *successful*, *failed*, *unfinished* or *detached*.

*-z*, *--successful-only*
	The same as *--status=successful*.

*-Z*, *--failed-only*, *--failing-only*
	The same as *--status=failed*.

*--errno*=_SET_
	Keep calls that failed with one of these errors.

*--slower-than*=_TIME_
	Keep calls that took longer.

*--signal*, *--signals*=_SET_
	Show only these signals, and deaths by them.

## Showing calls

*-o*, *--output*=_FILE_
	Write the trace and reports to _FILE_. '|_COMMAND_' or '!_COMMAND_' pipes them to a
	shell command.

*-A*, *--output-append-mode*
	Add to the file.

*-ff*, *--output-separately*
	Write each task's trace to _FILE_._PID_. *-ff* also means *-f*.

*--json*
	Write the trace as JSON Lines (_json.md_), and a summary, comparison or sweep
	as one JSON document.

*-t*, *--absolute-timestamps*, *--timestamps*[=_FORMAT_,_UNIT_]
	Start each line with the time of day; *-tt* adds microseconds, and *-ttt* gives
	seconds since 1970. _FORMAT_ is *none*, *time* or *unix*.

*-r*, *--relative-timestamps*[=_UNIT_]
	Show the time since the previous line of the same file.

*-T*, *--syscall-times*[=_UNIT_]
	Show the time in each call, less the tracer's own cost.

*-k*, *--stack-trace*, *--stack-traces*[=_KIND_]
	Show the stack of each call and signal, with source lines where there is
	debug information (_stacks.md_). The kinds *symbol* and *source* are the same.

*--stack-trace-frame-limit*=_N_
	Show at most _N_ frames.

*-y*, *--decode-fds*[=_SET_]
	Show the *path* of each descriptor. *-yy* adds the details of each *socket*, *dev*,
	*eventfd*, *pidfd* and *signalfd*.

*-s*, *--string-limit*=_N_
	Show _N_ bytes of a string and _N_ elements of an array; 32 by default. Paths are
	always whole.

*-v*, *--no-abbrev*
	Show whole structures and environments.

*--abbrev*=_SET_
	Abbreviate only these calls; all by default.

*--verbose*=_SET_
	Follow pointers to structures and arrays only for these calls; all by
	default.

*--raw*=_SET_
	Show the arguments and results of these calls in plain hexadecimal.

*--read*=_SET_, *--write*=_SET_
	Dump all that is read from, or written to, these descriptors.

*-x*, *--strings-in-hex*[=_WHICH_]
	Use hexadecimal for *non-ascii* strings (*-x*), *all* strings (*-xx*),
	*non-ascii-chars* or *none*.

*-X*, *--const-print-style*=_STYLE_
	Show constants by name (*abbrev*, the default), by number (*raw*) or both ways
	(*verbose*).

*-i*, *--instruction-pointer*
	Show the address of each call.

*-n*, *--syscall-number*
	Show the number of each call.

*-N*, *--arg-names*
	Show the names of arguments.

*--always-show-pid*
	Start every line with a bare pid, as happens anyway with *-o* and either *-f* or
	several processes to trace.

*-Y*, *--pidns-translation*, *--decode-pids*=_SET_
	After each pid, show the task's name (*comm*, or *-Y*) or, for a task in another
	pid namespace, the pid that trapline sees (*pidns*, or *--pidns-translation*).

*--namespace*=*new*
	Show the namespaces that clone, clone3, setns and unshare enter.

*-a*, *--columns*=_COLUMN_
	Align results at this column; 40 by default.

*--color*[=_WHEN_]
	Use colour *always*, *never* or, with *auto*, on a terminal, which is the default.

*-q*, *--quiet*, *--silent*, *--silence*[=_SET_]
	Leave out messages: *attach* and *personality* (*-q*), *exit* too (*-qq*), or
	*path-resolution* and *thread-execve* too (*-qqq*). A command with *-o* implies *-q*.

## Summaries

Each of these replaces the trace, unless *-C* is given. _summaries.md_ explains the
reports and their JSON.

*-c*, *--summary-only*
	Print a table of calls, errors and time for all tasks, and another for each
	32-bit ABI in use. A call that never returns is not counted, unless it was
	still blocked when tracing ended or after a SIGINT.

*-C*, *--summary*
	Print the trace, and then the summary.

*--by*=_KEY_,...
	Give totals for each *syscall*, *file*, *process*, *thread*, *errno*, *function*, *line*,
	*library* or *stack*, or for each combination of several.

*--top*=_N_
	Show _N_ rows, or *all*; 20 by default.

*-U*, *--summary-columns*=_LIST_
	Choose the columns of plain *-c* from *time-percent*, *total-time*, *min-time*,
	*max-time*, *avg-time*, *wall-total*, *wall-min*, *wall-max*, *wall-avg*, *calls*, *errors*
	and *name*.

*-S*, *--summary-sort-by*=_KEY_
	Sort by one of those columns, by *bytes* or by *nothing*; by time by default.

*-O*, *--summary-syscall-overhead*=_TIME_
	Take this much more off each call's time.

*-w*, *--summary-wall-clock*
	This changes nothing: times are always wall-clock time in the call, less the
	tracer's own cost.

*--profile*
	Say why the program is slow: where its time goes, its costliest operations,
	and wasteful habits such as tiny reads, each with its file and source line.

*--budget*=_SET_[._METRIC_]<=_LIMIT_
	Fail unless the calls in _SET_ keep to a limit, as in 'read<=20' or
	'fsync.time<50ms'. _METRIC_ is *calls* (the default), *errors*, *bytes* or *time*, and
	the comparison may also be <, =, >= or >. Repeatable. Budgets also fail if any one
	*-P*, *--path-glob* or *--trace-fds* matches no call.

*--runs*=_N_
	Run the command _N_ times, and give means and standard deviations.

*--compare* _BEFORE_ _AFTER_
	Print on standard output what changed between two JSON summaries or saved
	traces.

*--interval*=_TIME_
	Give a summary every _TIME_, at least 10ms, with the call that each thread is
	in.

## Injecting faults

_faults.md_ has the details of each key.

*--inject*=_SET_:_KEY_=_VALUE_...
	Tamper with the calls in _SET_, which is as for *--trace* and may also name the
	families *@read*, *@write*, *@open*, *@sync* and *@memory*. Repeatable. Colons separate
	the keys. A rule needs an effect:

	*error*=_ERRNO_, *error=any*
		Fail the call, with this error or a plausible one.
	*retval*=_N_
		Skip the call and return _N_. With this or *error*, *syscall*=_NAME_ makes a *%pure*
		call in its place.
	*short*=_N_, *short*=_P_%
		Read or write only so many bytes.
	*signal*=_SIGNAL_
		Send a signal on entry.
	*delay_enter*=_TIME_, *delay_exit*=_TIME_
		Hold the thread before or after the call.
	*poke_enter*=@arg1=_HEX_,..., *poke_exit*=...
		Overwrite the memory that this argument, or another, points to.

	These keys narrow it:

	*path*=_GLOB_, *fd*=_SET_, *comm*=_GLOB_, *flags*=_NAME_|...
		Only calls on this file or descriptor, by tasks of this name, or with these
		flags.
	*caller*=_NAME_, *site*=_ID_
		Only calls under this function, source file, _FILE_:_LINE_ or library, or from
		the one stack that a sweep named.
	*when*=_FIRST_[.._LAST_][+[_STEP_]]
		Only these occurrences. Each task counts its own, unless *scope* is *process* or
		*tree*.
	*prob*=_P_
		Only with this probability, as in 0.01 or 1%.

	With *persist=yes*, a rule that has fired also hits every later call of that
	family on that file.

*--fault*=_SET_[:_KEY_=_VALUE_...]
	The same, with *error* as the only effect, and ENOSYS by default.

*--seed*=_N_
	Make *prob* and *error=any* repeat. Otherwise a seed is chosen and printed.

*--require-inject*
	Fail if a rule never fires.

## Testing every error path

_sweep.md_ describes the faults, the verdicts and the report formats.

*--sweep*
	Find each place where the command does I/O, fail it in each plausible way in
	a run of its own, and report the failures that are mishandled. Each run gets
	a copy of the working directory, which may hold 256 MiB and 20,000 files. A
	call that would change anything outside is stopped. That guards against
	mistakes, and is no sandbox for hostile code.

*--sweep-allow*=_TARGET_
	Let the command change a file or directory tree outside the copy, or reach
	the *network*, other *processes* or the *system*. Every run then really does so,
	under faults. Repeatable.

*--sweep-fail-on*=_SET_
	The verdicts that give status 1: by default *crash*, *hang* and *silent-damage*.
	The others are *warned*, *ignored*, *reported*, *recovered* and *not-reached*.

*--sweep-baseline*=_FILE_
	Accept the findings that _FILE_ lists. Repeatable.

*--sweep-write-baseline*=_FILE_
	List the present findings in _FILE_, and exit with 0.

*--sweep-only*=_ID_
	Make only this run, and show it whatever its verdict.

*--sweep-memory*
	Fail allocations too.

*--sweep-timeout*=_TIME_
	Limit each run. By default a clean one may take 5 minutes, and the others 60
	seconds plus 20 times as long as it took.

*--sweep-junit*=_FILE_, *--sweep-lcov*=_FILE_
	Also write a JUnit report, or the tested lines in lcov's format.

*--jobs*=_N_
	Make _N_ runs at once; one for each CPU by default.

*--shard*=_K_/_N_
	Make only part _K_ of _N_. All machines need the same build.

## Saving and exporting

A run that is saved or exported prints no trace, unless *-o*, *-C* or *--json* asks for
one. See _saved-traces.md_ and _exports.md_.

*--save*=_FILE_
	Record the run. Add *-k* if later reports need stacks. The file holds the
	program's data, so only its owner may read it.

*--load*=_FILE_
	Read a saved run in place of a command. Filters, text options, summaries and
	exports give what they would have given live.

*--export*=_FORMAT_:_FILE_
	Write the run as *html* (one page, for any browser), *perfetto*, *folded* (for
	flame graphs), *callgrind*, *dot* or *massif*. Repeatable.

*--weight*=_WHAT_
	What exports measure: *time* (the default), *calls* or *bytes*.

## The tracer

*--engine*=_NAME_
	Choose what stops the program. All engines report the same calls. With
	*ptrace* every call stops, with *seccomp* the selected calls do, and with *patch*
	only those that cannot be recorded inside the process. The default, *auto*,
	takes the fastest that is safe: *ptrace* for *-p*, *--no-follow*, *-b* and
	*--syscall-limit*, and otherwise *patch*.

*--seccomp-bpf*
	The same as *--engine=auto*.

*--stats*
	Say which engine ran, and which calls stopped the program.

*-h*, *--help*
	Print a short list of options.

*-V*, *--version*
	Print the version.

*-d*, *--debug*, *--tips*[=_TIP_], *--kvm*=*vcpu*
	These options of strace are accepted, and do nothing.

# EXIT STATUS

trapline exits as the command did, by the same signal if need be. Without a
command, as with *-p*, *--load* and *--compare*, it exits with 0. The exceptions are:

*1*
	An option is wrong, or the command cannot be started. The *-o* file is then
	left as it was.

	An output could not be written, a saved trace is damaged, a budget is
	broken, or a rule never fired under *--require-inject*.

	A sweep has findings. Without any, it gives 0.

*2*
	A sweep could not be done.

# ENVIRONMENT

*TRAPLINE_ENGINE*
	The default for *--engine*.

*NO_COLOR*, *TERM*
	There is no colour by default if the first is set and not empty, or if the
	second is unset or *dumb*.

*STRACE_COLORS*
	SGR codes, as in 'syscall=1;33:error=31', for *syscall*, *argname*, *argval*, *call*,
	*const*, *comment*, *punct*, *retval* and *error*.

*PATH*
	Where the command is looked for.

*TMPDIR*
	Where a sweep keeps its copies; _/tmp_ by default.

# REPLACING STRACE

For scripts that call strace, put a link of that name before the real one on
*PATH*. Installing trapline does not make it.

	ln -s "$(command -v trapline)" ~/.local/bin/strace

Through the link, trapline takes strace's defaults and adds no output of its
own. It then follows children only with *-f*, which the fast engines need.
_strace.md_ lists the differences that remain.

# WHAT A TRACED PROGRAM CAN NOTICE

The kernel forces these differences. trapline explains the first three in one
line when they happen.

- A second tracer, such as gdb or LeakSanitizer, cannot attach. Use *--no-follow*,
  or ASAN_OPTIONS=detect_leaks=0.
- Without root, setuid bits and file capabilities are ignored, and no_new_privs
  is set. Run as root, with *-u*.
- Seccomp strict mode fails under trapline's filter. Use *--engine=ptrace*.
- _/proc/self/maps_ and _status_, code bytes, rdgsbase and address-space use differ,
  and unmapping or overwriting trapline's own mappings kills the program or ends
  the recording. With *--engine=seccomp*, only _status_ differs.
- An ignored signal wakes a blocked thread, and can cut a transfer short. A call
  that it would fail with EINTR is restarted with its remaining time-out.
- The command's parent is the tracer. Use *-D*.

If trapline is interrupted or its output fails, the program runs on. If the
tracer process is killed, the program is killed too, except under the *ptrace*
engine.

# LIMITS

trapline needs Linux 5.3 or later on x86_64. The fast path needs Linux 5.9, or
6.4 in a container with a seccomp filter. It does not see operations submitted
through io_uring, nor calls that the vDSO answers. _limits.md_ has the rest.

# SEE ALSO

*strace*(1), *ptrace*(2), *seccomp*(2), *syscalls*(2)
