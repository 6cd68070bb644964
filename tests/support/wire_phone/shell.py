"""Runs a command line as Android's shell would, so that a client's quoting faults show."""

import asyncio
import re
from dataclasses import dataclass, field

# shlex forgets what was quoted, so it cannot tell ';' from ; or '$x' from $x.
PIECE = r"""'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s'"\\;&|<>()]+"""
TOKEN = re.compile(rf"[ \t]+|#[^\n]*|(&&|\|\||[;|\n]|2>&1|[12]?>|(?>{PIECE})+)|(.)", re.DOTALL)
EXPANSION = re.compile(r"""\\([$`"\\])|\$(\?|\w+|\{\w+\})|(`|\$\()""")
ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
SEQUENCERS = (";", "\n", "&&", "||")


class NotUnderstood(Exception):
    """A real phone might know this command, but this one does not."""


@dataclass
class Process:
    phone: object
    stream: object
    stdout: object
    stderr: object
    stdin: bytes = b""
    env: dict = field(default_factory=dict)

    def print(self, text):
        self.stdout(f"{text}\n".encode())

    def fail(self, text, status=1):
        self.stderr(f"{text}\n".encode())
        return status


async def serve_shell(phone, programs, line, stream):
    """Closing the stream kills whatever is still running."""
    phone.commands.append(line)
    job = stream.link.spawn(Shell(phone, programs, stream).run(line))
    job.add_done_callback(lambda _: stream.close())
    await stream.closed.wait()
    job.cancel()


class Shell:
    def __init__(self, phone, programs, stream):
        self._phone, self._programs, self._stream = phone, programs, stream
        self._variables = {"?": "0"}

    async def run(self, line):
        found = TOKEN.findall(line)
        try:
            if stray := next((stray for _, stray in found if stray), None):
                raise NotUnderstood("no closing quote" if stray in "'\"" else f"unexpected '{stray}'")
            for before, pipeline in _split([token for token, _ in found if token], SEQUENCERS):
                succeeded = self._variables["?"] == "0"
                if pipeline and before != ("||" if succeeded else "&&"):
                    await self._run_pipeline(pipeline)
        except NotUnderstood as error:
            self._phone.unknown.append(line)
            self._stream.write(f"/system/bin/sh: syntax error: {error}\n".encode())

    async def _run_pipeline(self, tokens):
        stages = [words for _, words in _split(tokens, ("|",))]
        piped = b""
        for words in stages:
            output = bytearray()
            stdout = self._stream.write if words is stages[-1] else output.extend
            process = Process(self._phone, self._stream, stdout, self._stream.write, piped)
            self._variables["?"] = str(await self._run_command(process, words) or 0)
            piped = bytes(output)

    async def _run_command(self, process, words):
        argv = self._prepare(process, words)
        if not argv:
            self._variables |= process.env
            return 0
        if len(argv) > 1 and argv[0] in ("exec", "toybox"):
            del argv[0]
        program = self._programs.get(argv[0].removeprefix("/system/bin/"))
        try:
            if program:
                status = program(process, *argv[1:])
                return await status if asyncio.iscoroutine(status) else status
            complaint, status = f"/system/bin/sh: {argv[0]}: inaccessible or not found", 127
        except NotUnderstood:
            complaint, status = f"{argv[0]}: Unknown command: {' '.join(argv[1:])}", 255
        self._phone.unknown.append(" ".join(argv))
        return process.fail(complaint, status)

    def _prepare(self, process, words):
        """Apply the assignments and redirections, and return the words that are left."""
        argv, words = [], iter(words)
        for word in words:
            if word == "2>&1":
                process.stderr = process.stdout
            elif word in (">", "1>"):
                process.stdout = self._open(self._expand(next(words, "")))
            elif word == "2>":
                process.stderr = self._open(self._expand(next(words, "")))
            elif not argv and ASSIGNMENT.match(word):
                name, _, process.env[name] = self._expand(word).partition("=")
            else:
                argv.append(self._expand(word))
        return argv

    def _open(self, path):
        if path == "/dev/null":
            return lambda _: None
        files = self._phone.files
        files[path] = b""
        return lambda data: files.update({path: files.get(path, b"") + data})

    def _expand(self, word):
        return "".join(self._unquote(piece) for piece in re.findall(PIECE, word, re.DOTALL))

    def _unquote(self, piece):
        if piece[0] == "'":
            return piece[1:-1]
        if piece[0] == "\\":
            return piece[1]
        return EXPANSION.sub(self._substitute, piece[1:-1] if piece[0] == '"' else piece)

    def _substitute(self, match):
        escaped, name, command = match.groups()
        if command:
            raise NotUnderstood("command substitution")
        return escaped or self._variables.get(name.strip("{}"), "")


def _split(tokens, separators):
    """The runs between separators, each with the separator before it."""
    runs = [(None, [])]
    for token in tokens:
        if token in separators:
            runs.append((token, []))
        else:
            runs[-1][1].append(token)
    return runs
