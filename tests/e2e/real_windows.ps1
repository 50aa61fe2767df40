# For a real Windows machine that is thrown away afterwards: it replaces OpenCL.dll and changes the registry.
# Run it elevated, beside icd-doctor.exe and the fixtures of the Windows build.

function Expect([bool] $holds, [string] $what) {
    if (-not $holds) { throw "not so: $what" }
}

function Invoke-Remedy([object] $report, [string] $code) {
    $commands = @(($report.findings | Where-Object code -eq $code).commands)
    Expect ($commands.Count -gt 0) "$code comes with a command"
    $commands | ForEach-Object { Invoke-Expression $_ }
}

$drivers = "$env:ProgramFiles\Intel\Test drivers"
$app = "$env:ProgramFiles\Test app"
New-Item -ItemType Directory -Force $drivers, $app | Out-Null
Copy-Item fixtures\loader.dll "$env:SystemRoot\System32\OpenCL.dll"
Copy-Item fixtures\lister.exe $app
foreach ($name in 'one', 'two') {
    Copy-Item fixtures\driver.dll "$drivers\$name.dll"
    Set-Content "$drivers\$name.dll.conf" "name=$name`n" -NoNewline
}

# No real driver stands behind these here, so nothing is computed.
Invoke-Remedy (.\icd-doctor.exe scan --quick --json | ConvertFrom-Json) 'driver-unregistered'
.\icd-doctor.exe fix --write --quick
Expect ("$(.\icd-doctor.exe isolate two one -- "$app\lister.exe")" -eq 'two one') 'isolate keeps the order'
Expect ("$(.\icd-doctor.exe isolate one -- cmd /c "$app\lister.exe")" -eq 'one') "isolate reaches a launcher's child"
Expect ((.\icd-doctor.exe trace --json -- "$app\lister.exe" | ConvertFrom-Json).program.drivers.Count -eq 2) 'trace sees both drivers'

# A loader that reads another key stands for an old one.
$latin = [Text.Encoding]::GetEncoding(28591)
$bytes = $latin.GetString([IO.File]::ReadAllBytes("$PWD\fixtures\loader.dll")).Replace('SOFTWARE\Khronos', 'SOFTWARX\Khronos')
[IO.File]::WriteAllBytes("$app\OpenCL.dll", $latin.GetBytes($bytes))
Invoke-Remedy (.\icd-doctor.exe scan --quick --json --app "$app\lister.exe" | ConvertFrom-Json) 'wrong-dll'
Expect (-not (Test-Path "$app\OpenCL.dll")) 'the printed command renames the copy'
exit 0
