# For `promtool test rules`.
rule_files: [../deploy/alerts.yml]
tests:
  - name: unknown users and clients' own faults alert nobody
    interval: 1m
    input_series:
      - { series: 'quadlife_fetches_total{source="github",outcome="not-found"}', values: 0+60x60 }
      - { series: 'quadlife_refusals_total{limit="stalled-reader"}', values: 0+60x60 }
      - { series: quadlife_unknown_markup_total, values: 0x20 1x40 }
      - { series: quadlife_frames_total, values: 0+1000x60 }
      - { series: quadlife_late_frames_total, values: 0+5x60 }
    promql_expr_test:
      - expr: count(count_over_time(ALERTS{alertstate="firing"}[1h])) or vector(0)
        eval_time: 1h
        exp_samples: [{ labels: "{}", value: 0 }]

  - name: every alert fires when all goes wrong
    interval: 1m
    input_series:
      - { series: 'up{job="quadlife"}', values: 0x60 }
      - { series: quadlife_unknown_markup_total, values: 0+1x60 }
      - { series: 'quadlife_fetches_total{source="github",outcome="ok"}', values: 0+8x60 }
      - { series: 'quadlife_fetches_total{source="github",outcome="forge-failed"}', values: 0+2x60 }
      - { series: quadlife_frames_total, values: 0+1000x60 }
      - { series: quadlife_late_frames_total, values: 0+20x60 }
      - { series: 'quadlife_refusals_total{limit="viewers"}', values: 0+1x60 }
      - { series: 'quadlife_request_seconds_bucket{route="gif",le="2.0"}', values: 0+80x60 }
      - { series: 'quadlife_request_seconds_bucket{route="gif",le="3.5"}', values: 0+100x60 }
      - { series: 'quadlife_request_seconds_bucket{route="gif",le="+Inf"}', values: 0+100x60 }
      - { series: quadlife_false_not_found_total, values: 0+1x60 }
      - { series: quadlife_lost_log_lines_total, values: 0+1x60 }
      - { series: quadlife_redis_errors_total, values: 0+1x60 }
      - { series: quadlife_sent_bytes_total, values: 0+2000000000x60 }
    promql_expr_test:
      - expr: count(ALERTS{alertstate="firing"})
        eval_time: 1h
        exp_samples: [{ labels: "{}", value: 10 }]
