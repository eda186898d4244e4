openapi: 3.0.3
info:
  title: Belay
  version: "1"
  description: |
    May this agent open this URL now? Go ahead only on status 200 with the outcome `allow`.

    Each route names the weakest token that it takes as `x-role`: agent, then harness, then approver.
    A request with an unknown field is refused. Later versions may add fields and codes to responses.
  license: { name: MIT }
servers:
  - url: http://127.0.0.1:8787
security:
  - token: []

paths:
  /v1/check:
    post:
      operationId: check
      summary: Decide on a URL
      x-role: agent
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [url]
              properties:
                url: { $ref: "#/components/schemas/URL" }
                method: { $ref: "#/components/schemas/Method" }
                action: { $ref: "#/components/schemas/Action" }
                agent: { $ref: "#/components/schemas/Agent" }
                run: { $ref: "#/components/schemas/Run" }
                redirect: { $ref: "#/components/schemas/Redirect" }
                attempt: { $ref: "#/components/schemas/Attempt" }
                dry_run: { $ref: "#/components/schemas/DryRun" }
                wait_seconds: { $ref: "#/components/schemas/WaitSeconds" }
      responses:
        "200": { $ref: "#/components/responses/Decision" }
        default: { $ref: "#/components/responses/Error" }

  /v1/check/batch:
    post:
      operationId: checkBatch
      summary: Decide on several URLs, side by side
      x-role: agent
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [requests]
              properties:
                requests: { type: array, minItems: 1, maxItems: 100, items: { $ref: "#/components/schemas/Request" } }
      responses:
        "200":
          description: A decision for each request, in order
          content:
            application/json:
              schema:
                type: object
                required: [decisions]
                properties:
                  decisions: { type: array, items: { $ref: "#/components/schemas/Decision" } }
        default: { $ref: "#/components/responses/Error" }

  /v1/check/resource:
    post:
      operationId: checkResource
      summary: Decide on what an allowed page loads by itself, with no vendor and no person
      x-role: agent
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Request" }
      responses:
        "200": { $ref: "#/components/responses/Decision" }
        default: { $ref: "#/components/responses/Error" }

  /v1/check/addresses:
    post:
      operationId: checkAddresses
      summary: Decide whether an allowed request may connect to the addresses that its host resolved to
      x-role: agent
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [url, addresses]
              properties:
                url: { $ref: "#/components/schemas/URL" }
                method: { $ref: "#/components/schemas/Method" }
                action: { $ref: "#/components/schemas/Action" }
                agent: { $ref: "#/components/schemas/Agent" }
                run: { $ref: "#/components/schemas/Run" }
                redirect: { $ref: "#/components/schemas/Redirect" }
                attempt: { $ref: "#/components/schemas/Attempt" }
                dry_run: { $ref: "#/components/schemas/DryRun" }
                addresses: { type: array, minItems: 1, items: { type: string, example: 192.0.2.7 } }
      responses:
        "200": { $ref: "#/components/responses/Decision" }
        default: { $ref: "#/components/responses/Error" }

  /v1/seen:
    post:
      operationId: seen
      summary: Give provenance to the links in a text that an agent was shown
      x-role: harness
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [run, from]
              properties:
                run: { $ref: "#/components/schemas/Run" }
                agent: { $ref: "#/components/schemas/Agent" }
                from: { type: string, enum: [user, search, page] }
                text: { type: string, description: "Prose, Markdown, HTML or JSON. The first 8 MiB are read" }
                query: { type: string, description: What the agent searched for. A link that only echoes it does not count }
                page: { type: string, description: The URL of a text from a page }
      responses:
        "200":
          description: How many links and sites counted
          content:
            application/json:
              schema: { type: object, required: [links], properties: { links: { type: integer } } }
        default: { $ref: "#/components/responses/Error" }

  /v1/inherit:
    post:
      operationId: inherit
      summary: Let a sub-agent's run open what its parent's run has seen
      x-role: harness
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [run, parent]
              properties:
                run: { $ref: "#/components/schemas/Run" }
                parent: { $ref: "#/components/schemas/Run" }
                agent: { $ref: "#/components/schemas/Agent" }
      responses:
        "200":
          description: Done
          content:
            application/json:
              schema: { type: object }
        default: { $ref: "#/components/responses/Error" }

  /v1/approvals:
    get:
      operationId: listApprovals
      summary: List the pending requests and the answers that stand, oldest first
      x-role: approver
      responses:
        "200":
          description: The requests
          content:
            application/json:
              schema:
                type: object
                required: [approvals]
                properties:
                  approvals: { type: array, items: { $ref: "#/components/schemas/Approval" } }
        default: { $ref: "#/components/responses/Error" }

  /v1/approvals/{id}:
    get:
      operationId: getApproval
      summary: Get a request, or wait for its answer
      description: An answer is no decision. To act on it, check the URL again.
      x-role: agent
      parameters:
        - $ref: "#/components/parameters/ID"
        - { name: wait_seconds, in: query, schema: { $ref: "#/components/schemas/WaitSeconds" } }
      responses:
        "200":
          description: The request. Only an approver gets more than its id and status
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/Approval"
                  - $ref: "#/components/schemas/Standing"
        default: { $ref: "#/components/responses/Error" }

  /v1/approvals/{id}/approve:
    post:
      operationId: approve
      summary: Say yes to a pending request
      x-role: approver
      parameters: [{ $ref: "#/components/parameters/ID" }]
      requestBody: { $ref: "#/components/requestBodies/Answer" }
      responses:
        "200": { $ref: "#/components/responses/Approval" }
        default: { $ref: "#/components/responses/Error" }

  /v1/approvals/{id}/deny:
    post:
      operationId: deny
      summary: Say no to a pending request's URL
      x-role: approver
      parameters: [{ $ref: "#/components/parameters/ID" }]
      requestBody: { $ref: "#/components/requestBodies/Answer" }
      responses:
        "200": { $ref: "#/components/responses/Approval" }
        default: { $ref: "#/components/responses/Error" }

  /v1/approvals/{id}/revoke:
    post:
      operationId: revoke
      summary: Take back a yes or a no
      x-role: approver
      parameters: [{ $ref: "#/components/parameters/ID" }]
      requestBody: { $ref: "#/components/requestBodies/Answer" }
      responses:
        "200": { $ref: "#/components/responses/Approval" }
        default: { $ref: "#/components/responses/Error" }

  /v1/log:
    get:
      operationId: readLog
      summary: Stream the log, oldest first
      x-role: approver
      parameters:
        - { name: run, in: query, schema: { type: string } }
        - { name: agent, in: query, schema: { type: string } }
        - { name: host, in: query, description: A host and its subdomains, schema: { type: string } }
        - { name: outcome, in: query, schema: { $ref: "#/components/schemas/Outcome" } }
        - { name: since, in: query, description: Inclusive, schema: { type: string, format: date-time } }
        - { name: until, in: query, description: Exclusive, schema: { type: string, format: date-time } }
        - { name: after, in: query, description: Only what was logged after the event with this cursor, schema: { type: string } }
        - { name: newest_first, in: query, schema: { type: boolean } }
        - { name: limit, in: query, description: The default is all, schema: { type: integer, minimum: 1 } }
      responses:
        "200":
          description: An event on each line. A failure on the way cuts the connection
          content:
            application/x-ndjson:
              schema: { type: array, items: { $ref: "#/components/schemas/Event" } }
        default: { $ref: "#/components/responses/Error" }

  /v1/report:
    get:
      operationId: report
      summary: Sum up the decisions in the log, each by the outcome that enforcing gives
      x-role: approver
      parameters:
        - { name: run, in: query, schema: { type: string } }
        - { name: agent, in: query, schema: { type: string } }
        - { name: host, in: query, description: A host and its subdomains, schema: { type: string } }
        - { name: since, in: query, description: Inclusive. The default is the whole log, schema: { type: string, format: date-time } }
        - { name: until, in: query, description: Exclusive, schema: { type: string, format: date-time } }
      responses:
        "200":
          description: The report
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Report" }
        default: { $ref: "#/components/responses/Error" }

  /v1/health:
    get:
      operationId: health
      summary: Try the store, and report on the authorities and notifications
      x-role: approver
      responses:
        "200": { $ref: "#/components/responses/Health" }
        default: { $ref: "#/components/responses/Error" }

  /v1/reload:
    post:
      operationId: reload
      summary: Read the configuration, the tokens and the certificate again
      x-role: approver
      responses:
        "200": { $ref: "#/components/responses/Health" }
        default: { $ref: "#/components/responses/Error" }

  /healthz:
    get:
      operationId: alive
      summary: Show that the process answers. It does not try the store
      security: []
      responses:
        "200":
          description: It does
          content:
            application/json:
              schema: { type: object, required: [status], properties: { status: { type: string, enum: [ok] } } }

  /metrics:
    get:
      operationId: metrics
      summary: Counts for Prometheus. They hold no URL and no agent's name
      security: []
      responses:
        "200":
          description: The text format
          content:
            text/plain:
              schema: { type: string }

components:
  securitySchemes:
    token: { type: http, scheme: bearer }

  parameters:
    ID: { name: id, in: path, required: true, schema: { type: string, example: k3f9x2 } }

  requestBodies:
    Answer:
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            properties:
              scope: { $ref: "#/components/schemas/Scope" }
              for_seconds: { type: number, minimum: 1, description: How long a yes or a no stands. The default is a day }
              by: { type: string, maxLength: 256, description: The person's name in the log. A token's own name overrides it }

  responses:
    Decision:
      description: The decision, whatever its outcome
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Decision" }
    Approval:
      description: The request, as stored
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Approval" }
    Health:
      description: The state of the server's parts
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Health" }
    Error:
      description: |
        400 a malformed request, 401 no known token, 403 beyond the token's rights, 404 no such request,
        405 the wrong method, 409 already settled, 413 too large, 422 a failed reload, 503 a failing store
      content:
        application/json:
          schema: { type: object, required: [error], properties: { error: { type: string } } }

  schemas:
    URL: { type: string, minLength: 1, example: "https://go.dev/doc/", description: Without a scheme it means https }
    Method: { type: string, default: GET }
    Action: { type: string, default: fetch, enum: [fetch, browse, click, download, email_link, api_auth] }
    Agent: { type: string, maxLength: 256, description: A name with a policy or a token of its own takes a token bound to it }
    Run: { type: string, maxLength: 256, description: The conversation or task }
    Attempt:
      type: string
      maxLength: 256
      description: Names one try, such as a tool call. For five minutes, checks of the same request with this id are one strike, grant and page
    DryRun: { type: boolean, description: "Decide, but leave no strike, flag, request or log entry, spend no grant, and do not wait" }
    WaitSeconds: { type: number, minimum: 0, description: How long to wait for a person. More than 50 counts as 50 }
    Outcome: { type: string, enum: [allow, block, ask] }
    Code: { type: string, example: deny_list, description: The rule behind the outcome }
    Scope: { type: string, enum: [once, url, host, site], description: How far a yes reaches. The default is once }
    Status: { type: string, enum: [pending, approved, refused, used, revoked, closed, expired] }
    Time: { type: string, format: date-time }

    Redirect:
      description: The page that redirected here. Where provenance is on, this takes the harness's token
      type: object
      additionalProperties: false
      required: [from]
      properties:
        from: { type: string }
        address: { type: string, description: The IP address that served it }

    Request:
      type: object
      additionalProperties: false
      required: [url]
      properties:
        url: { $ref: "#/components/schemas/URL" }
        method: { $ref: "#/components/schemas/Method" }
        action: { $ref: "#/components/schemas/Action" }
        agent: { $ref: "#/components/schemas/Agent" }
        run: { $ref: "#/components/schemas/Run" }
        redirect: { $ref: "#/components/schemas/Redirect" }
        attempt: { $ref: "#/components/schemas/Attempt" }
        dry_run: { $ref: "#/components/schemas/DryRun" }

    Decision:
      type: object
      required: [url, outcome, code, message, strikes, cached, verdicts]
      properties:
        url: { type: string, description: The URL as it was understood. This is the one to open }
        outcome: { $ref: "#/components/schemas/Outcome" }
        would: { $ref: "#/components/schemas/Outcome" }
        code: { $ref: "#/components/schemas/Code" }
        message: { type: string, description: Words for the model }
        strikes: { type: integer }
        cached: { type: boolean }
        dry_run: { type: boolean }
        approval: { type: string, description: The id of the pending request or of the grant }
        verdicts: { $ref: "#/components/schemas/Verdicts" }

    Verdicts:
      description: For people. They hold vendors' text, so keep them from the model
      type: array
      items:
        type: object
        required: [authority, verdict, risk, confidence, reason, signals, cached]
        properties:
          authority: { type: string }
          verdict: { type: string, enum: [safe, unsafe, unknown, restricted, unavailable] }
          page_type: { type: string }
          page_types: { type: array, items: { type: string }, description: All that apply. page_type is the first }
          risk: { type: number }
          confidence: { type: number }
          reason: { type: string }
          signals: { type: array, items: { $ref: "#/components/schemas/Signal" } }
          cached: { type: boolean }

    Signal:
      type: object
      required: [name]
      properties:
        name: { type: string }
        status: { type: string, enum: [ok, error, skipped] }
        score: { type: number }
        weight: { type: number }
        value: { description: Any JSON, nullable: true }
        detail: { type: string }

    Standing:
      type: object
      required: [id, status]
      properties:
        id: { type: string }
        status: { $ref: "#/components/schemas/Status" }

    Approval:
      type: object
      required: [id, status, url, host, site, method, action, agents, code, findings, verdicts, created, expires]
      properties:
        id: { type: string }
        status: { $ref: "#/components/schemas/Status" }
        url: { type: string, description: With its secrets masked }
        host: { type: string }
        unicode_host: { type: string }
        site: { type: string }
        method: { type: string }
        action: { $ref: "#/components/schemas/Action" }
        agents: { type: array, items: { type: string } }
        run: { type: string }
        source: { type: string, description: Where the link came from }
        code: { $ref: "#/components/schemas/Code" }
        findings: { type: array, items: { type: string } }
        verdicts: { $ref: "#/components/schemas/Verdicts" }
        created: { $ref: "#/components/schemas/Time" }
        expires: { $ref: "#/components/schemas/Time" }
        scope: { $ref: "#/components/schemas/Scope" }
        by: { type: string }
        answered: { $ref: "#/components/schemas/Time" }

    Event:
      description: A decision's fields are filled in where the event is one
      type: object
      required: [cursor, time, event, agent, run]
      properties:
        cursor: { type: string }
        time: { $ref: "#/components/schemas/Time" }
        event: { type: string, example: decision }
        agent: { type: string }
        run: { type: string }
        host: { type: string }
        method: { type: string }
        action: { type: string }
        url: { type: string }
        outcome: { type: string }
        would: { $ref: "#/components/schemas/Outcome" }
        code: { $ref: "#/components/schemas/Code" }
        message: { type: string }
        strikes: { type: integer }
        cached: { type: boolean }
        dry_run: { type: boolean }
        approval: { type: string }
        verdicts: { $ref: "#/components/schemas/Verdicts" }
        vendor_calls: { type: integer }
        source: { type: string }
        from: { type: string }
        query: { type: string }
        links: { type: integer }
        by: { type: string }
        scope: { $ref: "#/components/schemas/Scope" }
        expires: { $ref: "#/components/schemas/Time" }

    Report:
      type: object
      required: [allow, block, ask, observed, lookups, cache_hits, vendor_calls, by_agent, by_site, by_page_type, by_code, suggestions, hours]
      properties:
        allow: { type: integer }
        block: { type: integer }
        ask: { type: integer }
        observed: { type: integer, description: The stops that observe mode let through }
        lookups: { type: integer, description: The decisions that needed verdicts }
        cache_hits: { type: integer }
        vendor_calls: { type: integer }
        by_agent: { $ref: "#/components/schemas/Stops" }
        by_site: { $ref: "#/components/schemas/Stops" }
        by_page_type: { $ref: "#/components/schemas/Stops" }
        by_code: { $ref: "#/components/schemas/Stops" }
        suggestions: { $ref: "#/components/schemas/Stops" }
        hours:
          description: Each hour that has a decision, oldest first
          type: array
          items:
            type: object
            required: [start, allow, block, ask]
            properties:
              start: { $ref: "#/components/schemas/Time" }
              allow: { type: integer }
              block: { type: integer }
              ask: { type: integer }

    Stops:
      description: Blocks and asks by what they have in common, or by the allow pattern that would remove them. Largest first
      type: array
      items: { type: object, required: [name, stops], properties: { name: { type: string }, stops: { type: integer } } }

    Health:
      type: object
      required: [mode, store, authorities, channels]
      properties:
        mode: { type: string, enum: [enforce, observe] }
        store: { type: string, example: redis }
        store_error: { type: string }
        reload_error: { type: string }
        authorities: { type: array, items: { $ref: "#/components/schemas/AuthorityHealth" } }
        channels: { type: array, items: { $ref: "#/components/schemas/ChannelHealth" } }

    AuthorityHealth:
      type: object
      required: [name, module, digest, info, key_missing, calls_today, failures]
      properties:
        name: { type: string }
        module: { type: string }
        digest: { type: string }
        pin: { type: string, description: Differs from digest where an upgrade has changed a bundled module }
        info: { type: object, additionalProperties: true, description: The module's own description }
        endpoint: { type: string }
        key_missing: { type: boolean }
        calls_today: { type: integer }
        failures: { type: integer }
        paused_until: { $ref: "#/components/schemas/Time" }
        cause: { type: string }

    ChannelHealth:
      type: object
      required: [name, kind, waiting, lost]
      properties:
        name: { type: string }
        kind: { type: string, example: ntfy }
        waiting: { type: integer }
        lost: { type: integer }
        error: { type: string }
        last_sent: { $ref: "#/components/schemas/Time" }
        next_try: { $ref: "#/components/schemas/Time" }
