version: "2"

run:
  timeout: 10m

linters:
  default: standard
  enable:
    - asciicheck
    - bidichk
    - copyloopvar
    - dupl
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gocognit
    - gocritic
    - intrange
    - makezero
    - mirror
    - nilerr
    - nilnesserr
    - nolintlint
    - reassign
    - revive
    - testifylint
    - unconvert
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        # Reports go to a terminal or a buffer; there is nobody to tell if that fails.
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    gocognit:
      min-complexity: 40
    gocritic:
      disabled-checks:
        - dupSubExpr # misreads the code that cgo generates
        - ifElseChain
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-as-argument
        - name: error-return
        - name: error-strings
        - name: errorf
        - name: exported
          arguments: [disableStutteringCheck]
        - name: increment-decrement
        - name: indent-error-flow
        - name: package-comments
        - name: range
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code
    testifylint:
      disable:
        # Results from a device are compared exactly on purpose.
        - float-compare
        - require-error
  exclusions:
    rules:
      # One comment may introduce a group of types.
      - linters: [revive]
        text: "comment on exported type .* should be of the form"
        source: "^// The "
      # Clean-up of something that was only read, or is being thrown away.
      - linters: [errcheck]
        source: '^\s*defer .*(Close|Remove|RemoveAll|Release)\('

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
