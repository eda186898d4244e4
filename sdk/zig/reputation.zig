//! The example authority with no SDK, written from docs/protocol.md alone. It asks an imaginary
//! vendor for a URL's score, and fetches the evidence behind a bad one.
//!
//!     zig build-exe reputation.zig -target wasm32-wasi -O ReleaseSmall
//!
//! It has only `_start`, so the host runs it afresh for each message and it need free nothing.

const std = @import("std");
const base64 = std.base64.standard;

var arena = std.heap.ArenaAllocator.init(std.heap.wasm_allocator);
const allocator = arena.allocator();

const Message = struct {
    abi: u32,
    op: []const u8,
    settings: std.json.Value = .{ .object = .init(allocator) },
    id: []const u8 = "",
    target: struct { url: []const u8 = "", host: []const u8 = "", path: []const u8 = "" } = .{},
    /// Empty until the score is known, and then the score.
    state: []const u8 = "",
    responses: []const Response = &.{},
};

const Response = struct {
    status: u16,
    headers: struct { @"retry-after": []const u8 = "" } = .{},
    body: []const u8 = "",
    body_base64: []const u8 = "",
};

const Settings = struct { max_score: f64 = 0.5 };

pub fn main() !void {
    const line = try std.fs.File.stdin().readToEndAlloc(allocator, 16 << 20);
    answer(line) catch |err| try reply(.{ .abi = 1, .@"error" = .{ .message = @errorName(err) } });
}

fn reply(value: anytype) !void {
    const line = try std.fmt.allocPrint(allocator, "{f}\n", .{std.json.fmt(value, .{ .emit_null_optional_fields = false })});
    try std.fs.File.stdout().writeAll(line);
}

fn answer(line: []const u8) !void {
    const message = try std.json.parseFromSliceLeaky(Message, allocator, line, .{ .ignore_unknown_fields = true });
    if (message.abi != 1) return error.UnknownProtocolVersion;
    const settings = std.json.parseFromValueLeaky(Settings, allocator, message.settings, .{}) catch return error.BadSettings;
    switch (std.meta.stringToEnum(enum { describe, check, plan }, message.op) orelse return error.UnknownOp) {
        .describe => try describe(),
        .check => try check(message, settings),
        .plan => try plan(message.target.host),
    }
}

fn describe() !void {
    try reply(.{ .abi = 1, .info = .{
        .name = "reputation",
        .version = "1.0.0",
        .methodology = "Login pages are restricted. Any other URL is unsafe if the vendor scores it over max_score.",
        .ops = .{"plan"},
        .page_types = .{"login"},
        .remote = .{ .endpoint = "https://vendor.example", .key_header = "X-Key", .requests_per_minute = 60 },
    } });
}

fn plan(host: []const u8) !void {
    const url = try std.fmt.allocPrint(allocator, "https://{s}/login", .{host});
    try reply(.{ .abi = 1, .plan = .{ .found = true, .pages = .{.{ .type = "login", .url = url, .verdict = "restricted" }} } });
}

fn check(message: Message, settings: Settings) !void {
    if (std.mem.startsWith(u8, message.target.path, "/login")) {
        return reply(.{ .abi = 1, .result = .{ .verdict = "restricted", .page_type = "login", .reason = message.target.url } });
    }
    if (message.responses.len == 0) return askScore(message.target.url);

    const response = message.responses[0];
    const scored = message.state.len > 0;
    if (response.status == 404 and !scored) return reply(.{ .abi = 1, .result = .{ .verdict = "unknown" } });
    if (response.status / 100 != 2) return explain(response);
    if (scored) return convict(try std.fmt.parseFloat(f64, message.state), response);

    const body = try std.json.parseFromSliceLeaky(std.json.Value, allocator, response.body, .{});
    const score = (try std.json.parseFromValueLeaky(struct { score: f64 }, allocator, body, .{ .ignore_unknown_fields = true })).score;
    if (score > settings.max_score) return askEvidence(message, score);
    const signal = .{ .name = "vendor", .weight = 1, .value = body };
    try reply(.{ .abi = 1, .result = .{ .verdict = "safe", .risk = score, .ttl_seconds = 3600, .signals = .{signal} } });
}

fn askScore(url: []const u8) !void {
    const escaped = std.fmt.alt(std.Uri.Component{ .raw = url }, .formatEscaped);
    const path = try std.fmt.allocPrint(allocator, "/v1/score?url={f}", .{escaped});
    try reply(.{ .abi = 1, .requests = .{.{ .method = "GET", .path = path, .expect = .{404} }} });
}

fn askEvidence(message: Message, score: f64) !void {
    const body = try std.mem.concat(allocator, u8, &.{ "\xff", message.target.url }); // the vendor's own binary format
    const request = .{
        .method = "POST",
        .path = "/v1/evidence",
        .headers = .{ .@"X-Idempotency-Key" = message.id },
        .body_base64 = try std.fmt.allocPrint(allocator, "{b64}", .{body}),
    };
    try reply(.{ .abi = 1, .requests = .{request}, .state = try std.fmt.allocPrint(allocator, "{d}", .{score}) });
}

fn convict(score: f64, evidence: Response) !void {
    const size = evidence.body.len + try base64.Decoder.calcSizeForSlice(evidence.body_base64);
    const signal = .{ .name = "evidence_bytes", .value = size };
    try reply(.{ .abi = 1, .result = .{ .verdict = "unsafe", .risk = score, .signals = .{signal} } });
}

fn explain(failure: Response) !void {
    try reply(.{ .abi = 1, .@"error" = .{
        .message = try std.fmt.allocPrint(allocator, "the vendor answered HTTP {d}", .{failure.status}),
        .retry_after_seconds = std.fmt.parseInt(u32, failure.headers.@"retry-after", 10) catch null,
    } });
}
