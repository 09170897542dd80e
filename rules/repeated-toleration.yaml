severity: warning
summary: The same toleration twice in one list
explanation: |
  A pod may repeat a toleration, and the second changes nothing. Most often it was copied to be
  changed into one for another taint, which is then not tolerated.

  Lists that a chart or a controller has put together are left alone.
bad: |
  tolerations:
    - {key: example.com/gpu, operator: Exists, effect: NoSchedule}
    - {key: example.com/gpu, operator: Exists, effect: NoSchedule}
good: |
  tolerations:
    - {key: example.com/gpu, operator: Exists, effect: NoSchedule}
    - {key: example.com/gpu, operator: Exists, effect: NoExecute}
